// @ts-check
// Keeps a report up to date while its run goes on, and leaves open what is being read.

const period = 2000; // milliseconds, about as often as a run is saved

/** @param {Document} page */
const folds = (page) => [...page.querySelectorAll("details")];

/** @param {Element} fold */
const nameOf = (fold) => (fold.textContent || "").split(":")[0];

/**
 * @param {string} stamp the ETag of the report that is shown
 * @returns {Promise<string>} that of the one shown afterwards
 */
async function refresh(stamp) {
  const response = await fetch(location.href, { headers: stamp ? { "If-None-Match": stamp } : {} });
  if (response.status !== 200) return stamp;
  show(await response.text());
  return response.headers.get("ETag") || "";
}

/** @param {string} html */
function show(html) {
  const fresh = new DOMParser().parseFromString(html, "text/html");
  const open = folds(document).filter((fold) => fold.open).map(nameOf);
  for (const fold of folds(fresh)) fold.open = open.includes(nameOf(fold));
  if (fresh.body.isEqualNode(document.body)) return;
  const top = window.scrollY;
  document.body.replaceWith(fresh.body);
  window.scrollTo(0, top);
}

function follow(stamp = "") {
  // If the server is away, the report stays as it is.
  refresh(stamp).catch(() => stamp).then((latest) => setTimeout(follow, period, latest));
}

follow();
