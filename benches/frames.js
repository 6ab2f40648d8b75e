// Frame times in Chromium, each beside an empty animation loop on the same page.
import assert from "node:assert/strict";
import { report } from "./report.js";
import { importScenario, withSite } from "./site.js";

/** @typedef {import("@playwright/test").Page} Page */

const SECONDS = 10;
const MOST = 1.2;
const LONGEST_MS = 200;

/** @type {<T>(count: number, make: (number: number) => T) => T[]} */
const upTo = (count, make) => Array.from({ length: count }, (_, number) => make(number));

/** 6,000 messages a second, each 1.8 seconds on its way. No two of one producer travel together. */
const CROWD = {
  version: 1,
  exchanges: [{ name: "orders", type: "topic" }],
  queues: upTo(8, (it) => ({ name: `q${it}` })),
  bindings: upTo(8, (it) => ({ source: "orders", destination: `q${it}`, routing_key: `order.${it}.*` })),
  producers: upTo(6, (it) => ({
    name: `p${it}`,
    exchange: "orders",
    rate: { every_ms: 1 },
    samples: upTo(8, (key) => ({ routing_key: `order.${(key + it) % 8}.new` })),
  })),
  consumers: upTo(8, (it) => ({ name: `c${it}`, queues: [`q${it}`], work_ms: 1 })),
};

/** The highest rate that a producer can have, into a queue that cannot keep up. */
const FLOOD = {
  version: 1,
  network_delay_ms: 1,
  queues: [{ name: "q" }],
  producers: [{ name: "p", batch: 10_000, rate: { every_ms: 1 }, samples: [{ routing_key: "q" }] }],
  consumers: upTo(5, (it) => ({ name: `c${it}`, queues: ["q"], work_ms: 1 })),
};

const THOUSAND_NODES = {
  version: 1,
  exchanges: upTo(50, (it) => ({ name: `x${it}`, type: "topic" })),
  queues: upTo(950, (it) => ({ name: `q${it}` })),
  bindings: upTo(950, (it) => ({ source: `x${it % 50}`, destination: `q${it}`, routing_key: `k${it}.*` })),
};

/**
 * The times from frame to frame, shortest first. With `pans`, each frame drags the canvas 12 pixels on.
 * @param {Page} page
 * @param {{ seconds?: number, pans?: [number, number] }} how
 */
async function frameTimes(page, { seconds = SECONDS, pans } = {}) {
  const gaps = await page.evaluate(
    async ({ seconds, pans }) => {
      const gaps = [];
      const start = await new Promise(requestAnimationFrame);
      for (let last = start; last < start + seconds * 1000; ) {
        if (pans) {
          const [radius, angle] = [600, gaps.length / 50];
          const [clientX, clientY] = [pans[0] + radius * Math.sin(angle), pans[1] + radius * (1 - Math.cos(angle))];
          document.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY, pointerId: 1, buttons: 1 }));
        }
        const now = await new Promise(requestAnimationFrame);
        gaps.push(now - last);
        last = now;
      }
      return gaps;
    },
    { seconds, pans },
  );
  return gaps.sort((a, b) => a - b);
}

/** @type {(times: number[], rank: number) => number} */
const percentile = (times, rank) => times[Math.ceil((times.length * rank) / 100) - 1];
/** @type {(times: number[], rank: number) => string} */
const shown = (times, rank) => `${percentile(times, rank).toFixed(1)} ms`;

/** @type {(what: string, ours: number[], empty: number[]) => void} */
function compare(what, ours, empty) {
  const ratio = percentile(ours, 95) / percentile(empty, 95);
  const figure = `${shown(ours, 95)} (p99 ${shown(ours, 99)})`;
  report(what, figure, `${shown(empty, 95)} in an empty loop`, `${ratio.toFixed(2)}×`, `within ${MOST}×`, ratio <= MOST);
}

/** @param {Page} page */
async function crowd(page) {
  const virtualSeconds = async () => Number((await page.locator(".position").innerText()).match(/([\d.]+) s/)?.[1]);
  const moving = async () => (await page.locator(".stream-count").allTextContents()).reduce((sum, it) => sum + Number(it.slice(1)), 0);
  await importScenario(page, CROWD);
  const empty = await frameTimes(page);
  await page.getByRole("button", { name: "Play", exact: true }).click();
  while ((await virtualSeconds()) < 3) await frameTimes(page, { seconds: 0.5 });
  const [before, start] = [await virtualSeconds(), performance.now()];
  const ours = await frameTimes(page);
  const pace = ((await virtualSeconds()) - before) / ((performance.now() - start) / 1000);
  const count = await moving();
  assert(count >= 10_000, `only ${count} messages are moving`);
  compare(`Frame p95, ${count.toLocaleString("en")} messages moving (clock at ${pace.toFixed(2)}×)`, ours, empty);
}

/** @param {Page} page */
async function flood(page) {
  await importScenario(page, FLOOD);
  const empty = await frameTimes(page);
  await page.getByRole("combobox", { name: "Speed" }).selectOption("8");
  await page.getByRole("button", { name: "Play", exact: true }).click();
  const ours = await frameTimes(page);
  assert(Number(await page.getByRole("slider", { name: "Timeline" }).inputValue()) > 100_000, "the flood did not run");
  const [longest, isMet] = [shown(ours, 100), percentile(ours, 100) <= LONGEST_MS];
  report("Longest frame, at the highest rate and speed", longest, `${shown(empty, 100)} in an empty loop`, longest, `${LONGEST_MS} ms or less`, isMet);
}

/** @param {Page} page */
async function panning(page) {
  const world = page.locator(".world");
  await importScenario(page, THOUSAND_NODES);
  await page.getByRole("button", { name: "Show it all" }).click();
  const empty = await frameTimes(page);
  const box = await page.locator(".canvas").boundingBox();
  assert(box);
  for (const least of [0, 0.6]) {
    await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2);
    const scale = async () => Number((await world.getAttribute("transform"))?.match(/scale\((.*)\)/)?.[1]);
    while ((await scale()) < least) await page.mouse.wheel(0, -120);
    const before = await world.getAttribute("transform");
    await page.locator(".canvas > svg").dispatchEvent("pointerdown", { clientX: 500, clientY: 300, pointerId: 1, buttons: 1 });
    const ours = await frameTimes(page, { pans: [500, 300] });
    assert.notEqual(await world.getAttribute("transform"), before, "the picture did not move");
    await page.locator(".canvas > svg").dispatchEvent("pointerup", { pointerId: 1 });
    compare(`Frame p95, panning 1,000 nodes at ${Math.round((await scale()) * 100)}%`, ours, empty);
    await page.getByRole("button", { name: "Fit" }).click();
  }
}

await withSite(async (open) => {
  for (const measure of [crowd, panning, flood]) {
    const page = await open("#/sandbox");
    await measure(page);
    await page.close();
  }
});
