// @ts-check
// Every element is made here, so whatever is given as a child stays text.

/** @typedef {Record<string, string | number | false | ((event: MouseEvent & KeyboardEvent) => void)>} Attributes */
/** @typedef {Node | string | false} Child */

/** @param {string} id */
export const $ = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id that of an input, or of something else with a value */
export const field = (id) => /** @type {HTMLInputElement} */ ($(id));

/**
 * @template {Element} Made
 * @param {Made} element
 * @param {Attributes} attributes of which a function listens for the event of its name, and false is left out
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, /** @type {EventListener} */ (value));
    else if (value !== false) element.setAttribute(name, String(value));
  }
  for (const child of children) if (child !== false) element.append(child);
  return element;
}

/** @type {(tag: string, attributes: Attributes, ...children: Child[]) => HTMLElement} */
export const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes: Attributes, ...children: Child[]) => SVGElement} */
export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * update gives an element new children, but keeps each old one that is the same. A click is lost if its
 * target is replaced while the button is down.
 * @param {string} id
 * @param {Element[]} children
 */
export function update(id, ...children) {
  const earlier = [...$(id).children];
  children.forEach((child, i) => {
    if (!earlier[i]) $(id).append(child);
    else if (!earlier[i].isEqualNode(child)) earlier[i].replaceWith(child);
  });
  for (const extra of earlier.slice(children.length)) extra.remove();
}

/**
 * say changes a text only if it differs, since a screen reader reads out each change.
 * @param {string} id
 * @param {string} text
 */
export function say(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text;
}

/**
 * enable greys a button out, or brings it back. One that was truly disabled would lose the focus.
 * @param {string} id
 * @param {boolean} isEnabled
 */
export const enable = (id, isEnabled) => $(id).setAttribute("aria-disabled", String(!isEnabled));

/**
 * onPress calls act when a button is pressed, unless it is greyed out.
 * @param {string} id
 * @param {(event: MouseEvent) => void} act
 */
export function onPress(id, act) {
  $(id).onclick = (event) => { if ($(id).getAttribute("aria-disabled") !== "true") act(event); };
}

/** @param {Element | null} element */
export const focus = (element) => /** @type {HTMLElement | null} */ (element)?.focus({ preventScroll: true });

/**
 * keepingFocus calls draw. If that removes what has the focus, it goes to the element with the same
 * data-key, or else to where moves are made.
 * @param {() => void} draw
 */
export function keepingFocus(draw) {
  const held = document.activeElement;
  draw();
  if (!held || held.isConnected && !held.closest("[hidden]")) return;
  const key = CSS.escape(held.getAttribute("data-key") ?? "");
  focus(document.querySelector(`[data-key="${key}"]`) ?? document.querySelector('#board [tabindex="0"]') ?? $("choices"));
}
