/** Runs in the page before its own scripts. `wakeups` then counts the frames and timers that have fired, and those to come. */
export function countWakeups() {
  const waiting = new Set();
  const page = /** @type {any} */ (window);
  page.wakeups = { fired: 0, waiting };
  for (const [ask, cancel, kind] of [
    ["requestAnimationFrame", "cancelAnimationFrame", "frame"],
    ["setTimeout", "clearTimeout", "timer"],
    ["setInterval", "clearInterval", "timer"],
  ]) {
    const [realAsk, realCancel] = [page[ask].bind(page), page[cancel].bind(page)];
    page[ask] = (/** @type {Function} */ callback, /** @type {number} */ delay) => {
      const id = realAsk((/** @type {number} */ time) => {
        if (ask !== "setInterval") waiting.delete(kind + id);
        page.wakeups.fired += 1;
        callback(time);
      }, delay);
      waiting.add(kind + id);
      return id;
    };
    page[cancel] = (/** @type {number} */ id) => (waiting.delete(kind + id), realCancel(id));
  }
}

/** Counts the frames, timers and animations that keep the page from sleeping. */
export const awake = (page) => page.evaluate(() => window.wakeups.waiting.size + document.getAnimations().length);
