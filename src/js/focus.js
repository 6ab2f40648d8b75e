// Keeps the keyboard's place when a control goes, or the page changes.

/** @type {WeakMap<Node, EventTarget>} From where the focus last came into each element. */
const cameFrom = new WeakMap();
/** @type {HTMLElement[]} The focused element and its ancestors. */
let trail = [];
/** A new page's heading may wait for a download, or replace the old one late, so this lasts until the user acts. */
let isArriving = false;

/** @param {any} element */
const tryFocus = (element) => (element?.focus(), document.activeElement === element);

function focusHeading() {
  const heading = document.querySelector("main h1");
  heading?.setAttribute("tabindex", "-1");
  return tryFocus(heading);
}

function passFocusOn() {
  const [lost] = trail;
  if (!lost || isArriving || document.activeElement !== document.body) return;
  // The nearest part of the page that is left.
  const at = trail.findIndex((it) => it.isConnected && !it.closest("[hidden]"));
  // Some controls are made anew rather than changed.
  const twin = trail[at].querySelector(`[aria-label="${CSS.escape(lost.ariaLabel ?? "")}"]`);
  const heirs = [lost, twin, trail[at].closest("[tabindex]"), cameFrom.get(trail[at - 1]), trail[at].querySelector("button")];
  if (!heirs.some(tryFocus)) focusHeading();
}

// A moment later, since a screen may know a better place, and Yew may pause before it says so.
const keeper = new MutationObserver(() => document.activeElement === document.body && setTimeout(passFocusOn, 50));

function letGo() {
  keeper.disconnect();
  trail = [];
}

/** @param {Event} event */
function watch(event) {
  const from = /** @type {any} */ (event).relatedTarget;
  letGo();
  for (let it = /** @type {HTMLElement | null} */ (document.querySelector(":focus-visible")); it; it = it.parentElement) {
    trail.push(it);
    if (from && !it.contains(from)) cameFrom.set(it, from);
    keeper.observe(it, { childList: true, attributeFilter: ["hidden"] });
  }
}

const arrive = () => isArriving && !document.querySelector("main :focus") && focusHeading();
const arrival = new MutationObserver(arrive);

function endArrival() {
  arrival.disconnect();
  isArriving = false;
}

for (const act of ["keydown", "pointerdown", "click"]) addEventListener(act, endArrival, true);
// A screen reader or speech input moves the focus with none of those.
addEventListener("focusin", () => document.activeElement?.closest("main") || endArrival());

addEventListener("focusin", watch);
addEventListener("keydown", watch, true);
addEventListener("pointerdown", letGo, true);
addEventListener("click", (event) => {
  if (!(/** @type {Element} */ (event.target).closest(".skip"))) return;
  event.preventDefault();
  focusHeading();
});
addEventListener("hashchange", ({ oldURL, newURL }) => {
  if (oldURL.replace(/(#.*)\?.*/, "$1") === newURL.replace(/(#.*)\?.*/, "$1")) return;
  letGo();
  isArriving = true;
  arrival.observe(document.body, { childList: true, subtree: true });
  setTimeout(arrive);
});
