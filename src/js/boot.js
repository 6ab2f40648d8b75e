// What cannot wait for the wasm: the remembered choices, the outline to paint, and saying so if the wasm never comes.
const root = document.documentElement;

try {
  const theme = localStorage.getItem("amqp-lab.v1.theme");
  if (theme) root.dataset.theme = theme;
  root.dataset.singleKeys = localStorage.getItem("amqp-lab.v1.single-keys") ?? "on";
} catch {
  // Storage is blocked, so the defaults apply.
}

root.toggleAttribute("data-embedded", new URLSearchParams(location.search).has("embed"));
root.toggleAttribute("data-other-screen", !/^(#\/?)?$|^#\/pattern\//.test(location.hash));

/** @param {unknown} cause */
function fail(cause) {
  const loading = document.querySelector("#app > .skeleton") !== null || document.readyState === "loading";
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
