// A build that is not packed has this instead. If a release was once served from the same address, its
// worker finds this one as its successor, and stops hiding the build.
addEventListener("install", () => {
  /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self)).registration.unregister();
});
