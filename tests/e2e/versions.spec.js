// The switch between the versions of RabbitMQ.
import { fileURLToPath } from "node:url";

import { expect, test } from "./workbench.js";

const version = (page) => page.getByRole("combobox", { name: "RabbitMQ version" });

test("the sandbox's version is an edit that is undone and reloaded", async ({ lab, page }) => {
  await page.goto("./#/sandbox");
  await expect(version(page)).toHaveValue("4.3");
  await version(page).selectOption("4.2");
  await expect(lab.narration).toContainText("The broker is now RabbitMQ 4.2");
  await lab.press("Undo");
  await expect(version(page)).toHaveValue("4.3");
  await lab.press("Redo");
  await page.reload();
  await expect(version(page)).toHaveValue("4.2");
});

test("a queue may be transient on 4.2, with a warning, and not on 4.3", async ({ lab, page }) => {
  const durable = page.getByRole("checkbox", { name: "durable" });
  await page.goto("./#/sandbox");
  await lab.press("Add queue");
  await durable.click();
  await expect(page.getByText("a queue must be durable or exclusive")).toBeVisible();
  await expect(durable).toBeChecked();

  await lab.press("Undo");
  await version(page).selectOption("4.2");
  await lab.press("Add queue");
  await durable.uncheck();
  await page.getByRole("tab", { name: "Findings" }).click();
  await expect(page.getByText("will not work on RabbitMQ 4.3")).toBeVisible();
});

test("a queue that 4.3 refuses says why, and is mended before its binding", async ({ lab, page }) => {
  const file = fileURLToPath(new URL("../fixtures/findings/refused-by-4.3.json", import.meta.url));
  const controls = page.getByRole("complementary", { name: "Controls" });
  await page.goto("./#/sandbox");
  await page.getByLabel("Import", { exact: true }).setInputFiles(file);
  await expect(version(page)).toHaveValue("4.2");
  await version(page).selectOption("4.3");
  await lab.node("q").press("Enter");
  await expect(controls).toContainText("because it refuses it: 541");
  await controls.getByRole("checkbox", { name: "durable" }).check();
  await lab.shows("Queue q: 0 ready, 0 unacked");
});

test("a pattern page has the switch too", async ({ lab, page }) => {
  await lab.openFast("simple");
  await lab.run("Send");
  await page.getByText("More settings").click();
  await version(page).selectOption("4.2");
  await lab.shows("Producer sender: 0 sent");
  await lab.press("Restore example");
  await expect(version(page)).toHaveValue("4.3");
});
