// A message that a quorum queue holds back stays in the picture.
import { fileURLToPath } from "node:url";

import { expect, test } from "./workbench.js";

async function open(lab, path) {
  await lab.page.goto("./#/sandbox");
  await lab.page.getByRole("combobox", { name: "Speed" }).selectOption("8");
  await lab.page.getByLabel("Import", { exact: true }).setInputFiles(fileURLToPath(new URL(path, import.meta.url)));
  await expect(lab.page.locator(".node").first()).toBeVisible();
}

test("a dead letter with no route is drawn and listed in its queue", async ({ lab, page }) => {
  await open(lab, "../fixtures/scenarios/at-least-once.json");
  await lab.run("Send");
  await lab.shows("Queue q: 0 ready, 0 unacked, 1 dead letter held");
  const queue = page.locator('[aria-label^="Queue q:"]');
  await expect(queue.locator('[data-message="1"]')).toBeVisible();
  await queue.focus();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("complementary", { name: "Controls" })).toContainText("dead letter, not confirmed");
});
