// Every element is made here, so whatever is given as a child stays text.

export const $ = (id) => document.getElementById(id);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false) element.setAttribute(name, value);
  }
  element.append(...children.filter((child) => child !== false && child != null));
  return element;
}

export const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// options fills a select with [value, label] pairs.
export function options(select, pairs, chosen) {
  select.replaceChildren(...pairs.map(([value, label]) => html("option", { value }, label)));
  select.value = chosen;
}
