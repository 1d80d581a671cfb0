// @ts-check
// Keeps a report up to date while its run goes on, and leaves open what is being read.

const period = 2000; // milliseconds, about as often as a run is saved

let stamp = "";

/** @param {Document} page */
const folds = (page) => [...page.querySelectorAll("details")];

/** @param {Element} fold */
const nameOf = (fold) => (fold.textContent || "").split(":")[0];

async function refresh() {
  const response = await fetch(location.href, { headers: stamp ? { "If-None-Match": stamp } : {} });
  if (response.status !== 200) return;
  stamp = response.headers.get("ETag") || "";
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  const open = folds(document).filter((fold) => fold.open).map(nameOf);
  for (const fold of folds(fresh)) fold.open = open.includes(nameOf(fold));
  if (fresh.body.isEqualNode(document.body)) return;
  const top = window.scrollY;
  document.body.replaceWith(fresh.body);
  window.scrollTo(0, top);
}

function follow() {
  // If the server is away, the report stays as it is.
  refresh().catch(() => {}).then(() => setTimeout(follow, period));
}

follow();
