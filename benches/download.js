// What Chromium asks for to show a pattern, and whether it paints before the wasm has come.
// Usage: node benches/download.js, after ./dev build.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";

import { chromium } from "@playwright/test";

import { launchOptions } from "../tests/e2e/chromium.js";
import { builtSite, Host } from "../tests/e2e/host.js";
import { report } from "./report.js";

const BUDGET = 1_500_000;
// A slow mobile connection: 1.6 Mbit/s, with round trips of 150 ms.
const NETWORK = { offline: false, latency: 150, downloadThroughput: 200_000, uploadThroughput: 90_000 };

const kilobytes = (bytes) => `${(bytes / 1000).toFixed(1)} KB`;

const site = await builtSite();
const host = await new Host().start();
host.headers["Content-Encoding"] = "gzip";
const address = host.publish("/", new Map([...site].map(([path, input]) => [path, execFileSync("gzip", { input, maxBuffer: Infinity })])));

const browser = await chromium.launch(launchOptions);
// The service worker starts only when the page runs.
const page = await browser.newPage({ serviceWorkers: "block", locale: "en-GB" });
const devtools = await page.context().newCDPSession(page);
await devtools.send("Network.enable");
await devtools.send("Network.emulateNetworkConditions", NETWORK);
await page.goto(`${address}#/pattern/simple`, { waitUntil: "commit" });
await page.getByRole("button", { name: "Send" }).click();
await page.locator('[aria-label^="Consumer receiver: 1 received"]').waitFor();
const [painted, arrived] = await page.evaluate(() => [
  performance.getEntriesByName("first-contentful-paint")[0].startTime,
  performance.getEntriesByType("resource").find((it) => it.name.endsWith(".wasm")).responseEnd,
]);
await browser.close();
await host.stop();

const weigh = (paths) => paths.reduce((sum, path) => sum + host.file(path).length, 0);
const [total, wasm] = [host.asked, host.asked.filter((path) => path.endsWith(".wasm"))].map(weigh);
assert(wasm > 0, "the page ran without asking for its wasm");
report(
  `All but the lessons, gzipped (${host.asked.length} requests)`, kilobytes(total), `${kilobytes(wasm)} of wasm alone`, kilobytes(total), "1,500 KB or less",
  total <= BUDGET,
);
report(
  "Frame painted, at 1.6 Mbit/s", `${Math.round(painted)} ms`, `wasm arrives at ${Math.round(arrived)} ms`, `${Math.round(arrived - painted)} ms earlier`, "before the wasm",
  painted < arrived,
);
