// The page's side of the service worker: starts it, and says when it has a newer release than this one.

const root = document.documentElement;
const release = root.dataset.release;
// An embedded view is only passing by, and the address of `amqp-lab serve` may be RabbitMQ's own tomorrow.
const isPassing = root.hasAttribute("data-embedded") || document.querySelector('meta[name="amqp-lab-live"]');
// There are none without TLS, and a build that is not packed has no release.
const workers = release === "./" || isPassing ? undefined : navigator.serviceWorker;

const news = /** @type {HTMLElement} */ (document.querySelector("#update > div"));
workers?.addEventListener("message", ({ data: newest }) => (news.hidden = newest === release));
document.getElementById("update-now")?.addEventListener("click", () => location.reload());
document.getElementById("update-later")?.addEventListener("click", () => (news.hidden = true));

export function keepOffline() {
  workers?.register("service-worker.js").catch(console.warn);
  workers?.ready.then((registration) => {
    registration.active?.postMessage(release);
    // The browser looks for a release only when a page loads, and a tab may stay open for weeks.
    document.addEventListener("visibilitychange", () => document.hidden || registration.update().catch(console.warn));
  });
}
