// What nodes and messages show: settings, countdowns, colours, and less of it all from afar.
import { fileURLToPath } from "node:url";

import { expect, test } from "./workbench.js";

async function openRetry(lab) {
  await lab.page.goto("./#/sandbox");
  await lab.fast();
  const file = fileURLToPath(new URL("../../scenarios/gallery/retry.json", import.meta.url));
  await lab.page.getByLabel("Import", { exact: true }).setInputFiles(file);
  await expect(lab.node("wait-2s")).toBeVisible();
}

test("a waiting message counts down in virtual time, and again when the run is rewound", async ({ lab, page }) => {
  await openRetry(lab);
  await lab.stepUntil("waits in wait-2s");
  const [ring, left] = [page.locator(".ring:not(.whole)"), page.locator(".countdowns text")];
  await expect(left).toHaveText("expires in 2.0 s");
  const whole = await ring.getAttribute("d");
  await page.getByRole("combobox", { name: "Speed" }).selectOption("0.5");
  await lab.press("Play");
  await expect(left).toHaveText(/expires in 1\.\d s/);
  await lab.press("Pause");
  await expect(ring).not.toHaveAttribute("d", whole);
  await lab.fast();
  await lab.stepUntil("expire");
  await expect(ring).toHaveCount(0);
  await lab.press("Back");
  await expect(ring).toHaveAttribute("d", whole);
});

test("from afar roles and settings go, and names stay legible", async ({ lab }) => {
  await openRetry(lab);
  const words = lab.node("wait-2s").locator("text:visible");
  const pixels = () => words.first().evaluate((it) => parseFloat(getComputedStyle(it).fontSize) * it.getScreenCTM().a);
  await lab.press("Zoom in", "Zoom in", "Zoom in");
  await expect(words).toHaveText(["wait-2s", "QUEUE", "empty", "TTL 2 s", "durable"]);
  while ((await words.first().evaluate((it) => it.getScreenCTM().a)) > 0.58) {
    await expect(words).toHaveText(["wait-2s", "QUEUE", "empty", "TTL 2 s", "durable"]);
    await lab.press("Zoom out");
    expect(await pixels()).toBeGreaterThanOrEqual(11);
  }
  await expect(words).toHaveText(["wait-2s"]);
});

test("a pattern's picture drops detail too when its frame is small", async ({ lab, page }) => {
  await lab.open("topic");
  const words = lab.node("animals").locator("text:visible");
  await expect(words).toContainText(["EXCHANGE", "animals", "topic"]);
  await page.setViewportSize({ width: 768, height: 720 });
  await expect(words).toHaveText(["EXCHANGE", "topic", "lazy.orange.fox", "animals"]);
  await page.setViewportSize({ width: 610, height: 720 });
  await expect(words).toHaveText(["animals"]);
});

test("messages can be coloured by their key, with a legend", async ({ lab, page }) => {
  await lab.openFast("topic");
  await page.getByText("More settings").click();
  await page.getByRole("combobox", { name: "Colour messages by" }).selectOption("Key");
  await lab.stepUntil("receives message 1");
  const entry = page.getByRole("list", { name: "Colours of messages" }).getByRole("listitem").filter({ hasText: "1" });
  await expect(entry).toHaveText("1lazy.orange.fox");
  const colour = await entry.locator(".chip").evaluate((it) => getComputedStyle(it).backgroundColor);
  await expect(page.locator('.consumer [data-message="1"] rect').first()).toHaveCSS("fill", colour);
});
