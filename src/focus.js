// Keeps the keyboard's place when a control goes, or the page changes. It serves every wasm file.

/** @type {WeakMap<Node, EventTarget>} From where the focus last came into each element. */
const cameFrom = new WeakMap();
/** @type {HTMLElement[]} The focused element and its ancestors. */
let trail = [];

/** @param {any} element */
const tryFocus = (element) => (element?.focus(), document.activeElement === element && !element.disabled);

function focusHeading() {
  const heading = document.querySelector("main h1");
  heading?.setAttribute("tabindex", "-1");
  return tryFocus(heading);
}

const keeper = new MutationObserver(() => {
  const [lost] = trail;
  if (document.activeElement !== document.body && !lost.matches(":disabled")) return;
  // The nearest part of the page that is left.
  const at = trail.findIndex((it) => it.isConnected && it.matches(":not(:disabled, [hidden], [hidden] *)"));
  // Some controls are made anew rather than changed.
  const twin = trail[at].querySelector(`[aria-label="${CSS.escape(lost.ariaLabel ?? "")}"]`);
  const heirs = [lost, twin, trail[at].closest("[tabindex]"), cameFrom.get(trail[at - 1]), trail[at].querySelector("button")];
  if (!heirs.some(tryFocus)) focusHeading();
});

/** @param {Event} event */
function watch(event) {
  const from = /** @type {any} */ (event).relatedTarget;
  keeper.disconnect();
  trail = [];
  for (let it = /** @type {HTMLElement | null} */ (document.querySelector(":focus-visible")); it; it = it.parentElement) {
    trail.push(it);
    if (from && !it.contains(from)) cameFrom.set(it, from);
    keeper.observe(it, { childList: true, attributeFilter: ["disabled", "hidden"] });
  }
}

// A new page's heading may have to wait for a download.
const arrival = new MutationObserver(arrive);
function arrive() {
  if (document.querySelector("main :focus") || focusHeading()) arrival.disconnect();
}

addEventListener("focusin", watch);
addEventListener("keydown", watch, true);
addEventListener("pointerdown", () => keeper.disconnect(), true);
addEventListener("click", (event) => {
  if (/** @type {Element} */ (event.target).matches(".skip") && focusHeading()) event.preventDefault();
});
addEventListener("hashchange", ({ oldURL, newURL }) => {
  if (oldURL.replace(/(#.*)\?.*/, "$1") === newURL.replace(/(#.*)\?.*/, "$1")) return;
  keeper.disconnect();
  setTimeout(() => (arrival.observe(document.body, { childList: true, subtree: true }), arrive()));
});
