// Settings with units, for one node and for several, and moving messages.
import { fileURLToPath } from "node:url";

import { expect, test } from "./workbench.js";

const panel = (lab) => lab.page.getByRole("complementary", { name: "Controls" });
const combo = (lab, name) => panel(lab).getByRole("combobox", { name, exact: true });

test.beforeEach(async ({ lab, page }) => {
  await page.goto("./#/sandbox");
  await lab.fast();
  await page.getByLabel("Import", { exact: true }).setInputFiles(fileURLToPath(new URL("../../scenarios/gallery/retry.json", import.meta.url)));
});

test("a setting and its argument stay in step, and a mistake is named", async ({ lab }) => {
  await lab.node("wait-2s").press("Enter");
  const expiry = lab.box("Messages expire after");
  await expect(expiry).toHaveValue("2 s");
  await panel(lab).getByText("All arguments").click();
  await lab.enter("Messages expire after", "5000");
  await expect(panel(lab)).toContainText("Add a unit: 5000 s or 5000 ms.");
  await lab.enter("Messages expire after", "1.5 min");
  await expect(lab.box("Value of x-message-ttl")).toHaveValue("90000");
  await lab.enter("Value of x-message-ttl", "250");
  await expect(expiry).toHaveValue("250 ms");
  await lab.enter("Messages expire after", "");
  await expect(lab.box("Value of x-message-ttl")).toHaveCount(0);

  await expect(lab.box("Delivery limit")).toHaveCount(0);
  await combo(lab, "Type").selectOption("quorum");
  await expect(lab.box("Delivery limit")).toHaveAttribute("placeholder", "20");
  await expect(lab.box("Priorities up to")).toHaveCount(0);
});

test("several queues show what differs, and change with one Undo", async ({ lab }) => {
  await lab.node("wait-2s").click();
  await lab.node("wait-6s").click({ modifiers: ["Shift"] });
  const expiry = lab.box("Messages expire after");
  await expect(expiry).toHaveAttribute("placeholder", "mixed");
  await expect(combo(lab, "Dead letters go to")).toHaveValue("work");
  await lab.enter("Messages expire after", "2s");
  await expect(expiry).toHaveValue("2 s");
  await combo(lab, "Type").selectOption("quorum");
  await expect(lab.narration).toContainText("The same goes for wait-6s");
  await lab.press("Undo");
  await expect(combo(lab, "Type")).toHaveValue("classic");
  await expect(expiry).toHaveValue("2 s");
});

test("a parked message is moved back to where it died, and is parked again when it fails again", async ({ lab }) => {
  await lab.send("try-3");
  await lab.node("parked").press("Enter");
  await expect(panel(lab)).toContainText("no consumer · attempt 2");
  await lab.press("Move to…");
  await expect(combo(lab, "Queue to move to")).toHaveValue("jobs (where it died)");
  await lab.run("Move message 1");
  await lab.shows("Consumer worker: 2 received", "Queue parked: 1 ready, 0 unacked");
});

test("connections are drawn on request, and one is seen to close", async ({ lab, page }) => {
  await lab.node("worker").press("Enter");
  await panel(lab).getByText("Connection and login").click();
  await panel(lab).getByRole("checkbox", { name: "Draw connections and channels" }).check();
  await lab.run("Drop connection of worker");
  await expect(page.getByRole("img", { name: "Connection worker, closed: closed channel 1 for worker" })).toBeVisible();
  await expect(page.getByRole("img", { name: "Connection shop: channel 1 for shop" })).toBeVisible();
});
