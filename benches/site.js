// The built site in Chromium, for the benchmarks of the page.
import { chromium } from "@playwright/test";

import { launchOptions } from "../tests/e2e/chromium.js";
import { builtSite, Host } from "../tests/e2e/host.js";

/** @typedef {import("@playwright/test").Page} Page */

/**
 * Serves `dist/`, and gives `work` a way to open its screens, each in a new profile.
 * @param {(open: (route: string, prepare?: () => void) => Promise<Page>) => Promise<void>} work
 */
export async function withSite(work) {
  const host = await new Host().start();
  const address = host.publish("/", await builtSite());
  const browser = await chromium.launch(launchOptions);
  try {
    await work(async (route, prepare) => {
      const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, locale: "en-GB", serviceWorkers: "block" });
      if (prepare) await page.addInitScript(prepare);
      await page.goto(address + route);
      return page;
    });
  } finally {
    await browser.close();
    await host.stop();
  }
}

/**
 * @param {Page} page
 * @param {object} scenario
 */
export async function importScenario(page, scenario) {
  const file = { name: "bench.json", mimeType: "application/json", buffer: Buffer.from(JSON.stringify(scenario)) };
  await page.getByLabel("Import", { exact: true }).setInputFiles(file);
  await page.getByText(/^Imported/).waitFor();
}
