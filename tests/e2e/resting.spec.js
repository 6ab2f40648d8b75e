// A page at rest sleeps, and a busy one goes on answering.
import { awake, countWakeups } from "./wakeups.js";
import { expect, test } from "./workbench.js";

async function importFlood(page) {
  const flood = {
    version: 1,
    queues: [{ name: "q" }],
    producers: [{ name: "p", rate: { every_ms: 2 }, samples: [{ routing_key: "q" }] }],
    consumers: [{ name: "c", queues: ["q"], work_ms: 1 }],
  };
  await page.goto("./#/sandbox");
  const buffer = Buffer.from(JSON.stringify(flood));
  await page.getByLabel("Import", { exact: true }).setInputFiles({ name: "flood.json", mimeType: "application/json", buffer });
}

test.beforeEach(({ page }) => page.addInitScript(countWakeups));

test("a pattern page asks for frames only while something moves", async ({ lab, page }) => {
  await lab.openFast("routing");
  expect(await awake(page)).toBe(0);
  await lab.run("Send");
  expect(await page.evaluate(() => window.wakeups.fired)).toBeGreaterThan(0);
  await expect.poll(() => awake(page)).toBe(0);
});

test("a crowd is a stream with a count, and Pause puts every tab of the sandbox to sleep", async ({ lab, page }) => {
  await importFlood(page);
  await lab.press("Play");
  await expect(page.locator(".stream-count")).toHaveText([/^×(299|30.)$/, /^×(299|30.)$/, /^×(299|30.)$/]);
  await lab.press("Pause");
  for (const tab of await page.locator(".bottom-panel").getByRole("tab").all()) {
    await tab.click();
    await expect.poll(() => awake(page)).toBe(0);
  }
});

test("a run that is still playing is kept when the page is reloaded", async ({ lab, page }) => {
  await importFlood(page);
  await lab.press("Play");
  const slider = page.getByRole("slider", { name: "Timeline" });
  await expect.poll(async () => Number(await slider.inputValue())).toBeGreaterThan(6000);
  await page.reload();
  await expect.poll(async () => Number(await slider.inputValue())).toBeGreaterThan(6000);
});
