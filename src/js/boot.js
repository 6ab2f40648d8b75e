// What cannot wait for the wasm: the remembered choices, the front door, and saying so if the wasm never comes.
const root = document.documentElement;
const query = new URLSearchParams(location.search);

/** @param {string} name */
function remembered(name) {
  try {
    return localStorage.getItem(`amqp-lab.v1.${name}`);
  } catch {
    // Storage is blocked, so the defaults apply.
    return null;
  }
}

const theme = remembered("theme");
if (theme) root.dataset.theme = theme;
root.dataset.singleKeys = remembered("single-keys") ?? "on";
root.toggleAttribute("data-embedded", query.has("embed"));

const wishes = [query.get("lang"), remembered("language"), ...navigator.languages];
const language = wishes.map((tag) => tag?.toLowerCase().split(/[-_.]/)[0]).find((it) => it === "en" || it === "zh");
root.lang = language === "zh" ? "zh-CN" : "en";

// Whoever opens the page of `amqp-lab serve` has come to watch its broker.
if (!location.hash && document.querySelector('meta[name="amqp-lab-live"]')) history.replaceState(null, "", "#/live");

/** @type {HTMLElement | null} */
let frontDoor = null;

// The attribute hides the front door while it is being parsed. Then it leaves, so that the page has one <main>.
function followAddress() {
  const isElsewhere = root.toggleAttribute("data-other-screen", !/^#*\/*(\?|$)/.test(location.hash));
  if (document.readyState === "loading") return;
  frontDoor ??= document.getElementById("front-door");
  if (isElsewhere) frontDoor?.remove();
  else if (frontDoor && !frontDoor.isConnected) document.getElementById("app")?.before(frontDoor);
}

followAddress();
document.addEventListener("readystatechange", followAddress);
addEventListener("hashchange", followAddress);

/** @param {unknown} cause */
function fail(cause) {
  const loading = document.getElementById("downloading") !== null || document.readyState === "loading";
  // Once the page runs, only its own traps count. A browser extension's errors do not.
  if (root.dataset.failure || !(loading || cause instanceof WebAssembly.RuntimeError)) return;
  root.dataset.failure = loading ? "load" : "crash";
  document.getElementById("failure-detail")?.append(String(cause ?? ""));
}

// Capturing, because the failure to fetch a script does not bubble.
addEventListener(
  "error",
  (event) => {
    if (event instanceof ErrorEvent) fail(event.error);
    else if (/** @type {Event} */ (event).target instanceof HTMLScriptElement) fail("");
  },
  true,
);
addEventListener("unhandledrejection", (event) => fail(event.reason));
