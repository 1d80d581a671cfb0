// @ts-check
// Keeps a report up to date while its run goes on, and keeps its reader's place.

const period = 2000; // milliseconds, about as often as a run is saved

// A resumed run's report loses sections until the run ends again. So these outlast the parts that they name.

/** @type {Map<string, boolean>} whether each fold is open */
const opened = new Map();
/** The part that is being read, and how far below the top of the window it begins. */
let place = { id: "", top: 0 };
/** Where this script last left the window. Anywhere else, the reader has moved it. */
let leftAt = 0;

/** @param {Document} page */
const folds = (page) => [...page.querySelectorAll("details")];

/** @param {Element} fold */
const nameOf = (fold) => (fold.parentElement ? fold.parentElement.id : "");

function remember() {
  for (const fold of folds(document)) opened.set(nameOf(fold), fold.open);
  if (window.scrollY === leftAt) return;
  const begun = [...document.querySelectorAll("body > [id]")].filter((part) => part.getBoundingClientRect().top <= 1).pop();
  place = begun ? { id: begun.id, top: begun.getBoundingClientRect().top } : { id: "", top: 0 };
}

/** @param {string} html */
function show(html) {
  remember();
  const fresh = new DOMParser().parseFromString(html, "text/html");
  for (const fold of folds(fresh)) fold.open = opened.get(nameOf(fold)) === true;
  document.title = fresh.title;
  const before = window.scrollY;
  if (!fresh.body.isEqualNode(document.body)) document.body.replaceWith(fresh.body);
  const part = place.id ? document.getElementById(place.id) : null;
  window.scrollTo(0, part ? window.scrollY + part.getBoundingClientRect().top - place.top : before);
  leftAt = window.scrollY;
}

/**
 * @param {string} stamp the ETag of the report that is shown
 * @returns {Promise<string>} that of the one shown afterwards
 */
async function refresh(stamp) {
  const response = await fetch(location.href, { headers: stamp ? { "If-None-Match": stamp } : {} });
  if (response.status === 304) return stamp;
  if (!response.ok) throw new Error(response.statusText);
  show(await response.text());
  return response.headers.get("ETag") || "";
}

const notice = document.createElement("p");
notice.className = "warning";
notice.textContent = "The server does not give this report any more, so it may be out of date.";

/** @returns {string} no stamp, so that the next answer replaces the notice */
function sayOutOfDate() {
  document.body.prepend(notice);
  return "";
}

function follow(stamp = "") {
  refresh(stamp).catch(sayOutOfDate).then((latest) => setTimeout(follow, period, latest));
}

follow();
