// The live page in Chromium, for as long as standard input stays open. It prints a line when it is ready.
import assert from "node:assert/strict";
import { text } from "node:stream/consumers";

import { chromium } from "@playwright/test";

import { launchOptions } from "../../tests/e2e/chromium.js";
import { report } from "../report.js";

const LONGEST_MS = 200;
const MOST_MEGABYTES = 256;

/** Runs in the page. Its wasm's memory never shrinks, so its size at the end is its peak. */
function watch() {
  const seen = (window.seen = { longest: 0, memory: undefined });
  for (const name of ["instantiate", "instantiateStreaming"]) {
    const original = WebAssembly[name];
    WebAssembly[name] = async (...given) => {
      const made = await original(...given);
      seen.memory = (made.instance ?? made).exports.memory;
      return made;
    };
  }
  const onFrame = (last) => (now) => {
    seen.longest = Math.max(seen.longest, now - (last ?? now));
    requestAnimationFrame(onFrame(now));
  };
  requestAnimationFrame(onFrame());
}

const browser = await chromium.launch(launchOptions);
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, locale: "en-GB" });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.addInitScript(watch);
  /** The longest frame since the last call, and the megabytes of the wasm and of JavaScript's heap. */
  const measure = () =>
    page.evaluate(() => {
      const { longest, memory } = window.seen;
      window.seen.longest = 0;
      return [longest, (memory.buffer.byteLength + performance.memory.totalJSHeapSize) / 1e6];
    });

  await page.goto(process.argv[2]);
  await page.getByRole("slider", { name: "Timeline" }).waitFor();
  await page.waitForTimeout(1000);
  await measure();
  await page.waitForTimeout(2000);
  const [idleFrame, idleSize] = await measure();
  console.log("ready");
  await text(process.stdin);

  const [frame, size] = await measure();
  // It has to have followed the run to its end.
  await page.getByLabel(/^Producer publisher: 10,?000,?000 sent/).waitFor({ timeout: 60_000 });
  assert.deepEqual(errors, []);
  const [ms, megabytes] = [(it) => `${it.toFixed(0)} ms`, (it) => `${it.toFixed(1)} MB`];
  report("The page's longest frame meanwhile", ms(frame), `${ms(idleFrame)} before`, ms(frame), `under ${LONGEST_MS} ms`, frame < LONGEST_MS);
  report("Its memory", megabytes(size), `${megabytes(idleSize)} before`, megabytes(size), `under ${MOST_MEGABYTES} MB`, size < MOST_MEGABYTES);
} finally {
  await browser.close();
}
