// Keeps one whole release for use offline, and older ones for the tabs that still run them.
// Each release has a folder of its own, so only the page's address means different things over time.

/**
 * scripts/pack.sh fills in the folder, and the digest of each file in it.
 * @type {{ folder: string, files: Record<string, string> }}
 */
const { folder, files } = /** @type {any} */ (self).RELEASE;

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { registration, clients } = worker;
const PAGE = `${registration.scope}index.html`;
// An origin's caches are shared with whatever else it serves, such as another copy of this site.
const OURS = `amqp-lab ${registration.scope} `;
const CACHE = OURS + folder;

/** @param {string} address */
const isPage = (address) => [registration.scope, PAGE].includes(address.split(/[?#]/)[0]);

const openTabs = async () => (await clients.matchAll({ includeUncontrolled: true })).filter((tab) => isPage(tab.url));

async function fetchPage() {
  const response = await fetch(PAGE, { cache: "reload" });
  const text = await response.text();
  if (!response.ok || !text.includes(folder)) throw new Error(`${PAGE} is not yet that of ${folder}`);
  // A copy, because a browser will not open a page from a response that was redirected.
  return new Response(text, { headers: response.headers });
}

/** Fetches what the cache lacks. It fails unless the host has all of this release, unchanged. */
async function fill() {
  const cache = await caches.open(CACHE);
  const kept = new Set((await cache.keys()).map((request) => request.url));
  const requests = Object.entries(files).map(([name, integrity]) => new Request(folder + name, { integrity }));
  await cache.addAll(requests.filter((request) => !kept.has(request.url)));
  if (!kept.has(PAGE)) await cache.put(PAGE, await fetchPage());
}

/**
 * If there is no tab but this one, no other release is in use.
 * @param {Client} ours A tab that runs this release.
 */
async function dropOthers(ours) {
  const others = (await caches.keys()).filter((name) => name.startsWith(OURS) && name !== CACHE);
  const isAlone = (await openTabs()).every((tab) => tab.id === ours.id);
  if (!isAlone || registration.installing || registration.waiting) return;
  await Promise.all(others.map((name) => caches.delete(name)));
}

async function takeOver() {
  await clients.claim();
  for (const tab of await openTabs()) tab.postMessage(folder);
}

// It need not wait for old tabs to close, since it serves their files too.
worker.addEventListener("install", (event) => event.waitUntil(fill().then(() => worker.skipWaiting())));

worker.addEventListener("activate", (event) => event.waitUntil(takeOver()));

// A tab that has loaded names its release. Filling again mends a cache that something else has cleared.
worker.addEventListener("message", (event) => {
  if (event.data === folder) event.waitUntil(dropOthers(/** @type {Client} */ (event.source)).then(fill));
});

worker.addEventListener("fetch", (event) => {
  const { request } = event;
  /** @param {string} address @param {string} [cacheName] */
  const answer = (address, cacheName) =>
    event.respondWith(caches.match(address, { cacheName, ignoreVary: true }).then((kept) => kept ?? fetch(request)));
  if (request.mode === "navigate" && isPage(request.url)) answer(PAGE, CACHE);
  else if (request.url.startsWith(`${registration.scope}release-`)) answer(request.url);
});
