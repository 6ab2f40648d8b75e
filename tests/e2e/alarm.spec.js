import { fileURLToPath } from "node:url";

import { expect, test } from "./workbench.js";

test("a memory alarm blocks the producer, the page says so, and going back clears it", async ({ lab, page }) => {
  await page.goto("./#/sandbox");
  await lab.fast();
  const file = fileURLToPath(new URL("../../scenarios/gallery/alarm.json", import.meta.url));
  await page.getByLabel("Import", { exact: true }).setInputFiles(file);
  await lab.shows("Producer studio: 0 sent");
  await lab.press("Broker");
  await lab.enter("Memory alarm at (messages)", "2");
  await lab.node("encoder").click();
  await page.getByRole("complementary", { name: "Controls" }).getByRole("button", { name: /^Kill/ }).click();
  await lab.press("Play");

  const notice = page.getByRole("note").filter({ hasText: "Memory alarm" });
  await expect(notice).toContainText("add or resume a consumer");
  await lab.shows("Producer studio: 3 sent, blocked", "Queue to-encode: 2 ready, 0 unacked");
  await lab.node("studio").click();
  await lab.press("Send");
  await expect(page.getByText("studio is blocked until the memory alarm clears")).toBeVisible();

  await page.getByRole("tab", { name: "Tables" }).click();
  await page.getByRole("radio", { name: "Connections" }).check();
  await expect(page.getByRole("row", { name: /^studio/ })).toContainText("blocked: the broker reads nothing");
  await page.getByRole("tab", { name: "Protocol" }).click();
  await page.getByRole("button", { name: /connection\.blocked/ }).click();
  await expect(page.getByRole("cell", { name: "low on memory" })).toBeVisible();

  await page.getByRole("slider", { name: "Timeline" }).fill("3");
  await expect(notice).toHaveCount(0);
  await expect(lab.node("studio")).not.toHaveAttribute("aria-label", /blocked/);
});
