// The Tables tab.
import { expect, test } from "./workbench.js";

const marked = (page) => page.locator("tr[aria-current]");

test("counts follow the timeline, and the selection goes both ways", async ({ lab, page }) => {
  await lab.open("routing");
  await lab.press("Open in sandbox");
  await page.getByRole("tab", { name: "Tables" }).click();
  const alerts = page.getByRole("row", { name: /^alerts/ });
  await lab.stepUntil("pager receives");
  await expect(alerts.getByRole("cell")).toHaveText(["classic", "D Args", "1", "0", "1", "1"]);
  await page.getByRole("slider", { name: "Timeline" }).fill("0");
  await expect(alerts.getByRole("cell").last()).toHaveText("0");

  await alerts.click();
  await expect(lab.node("alerts")).toHaveAttribute("aria-current", "true");
  await page.keyboard.press("ArrowDown");
  await expect(lab.node("journal")).toHaveAttribute("aria-current", "true");
  await expect(marked(page)).toContainText("journal");

  await lab.box("Filter").fill("ALERT");
  await expect(page.getByRole("rowheader")).toHaveText(["alerts"]);
  await lab.node("logs").press("Enter");
  await expect(page.getByRole("radio", { name: "Exchanges" })).toBeChecked();
  await expect(marked(page)).toContainText("logs");
});

test("of many queues only those around the view are drawn", async ({ page }) => {
  const queues = Array.from({ length: 1000 }, (_, number) => ({ name: `q${1000 + number}` }));
  await page.goto("./#/sandbox");
  const file = { name: "many.json", mimeType: "application/json", buffer: Buffer.from(JSON.stringify({ version: 1, queues })) };
  await page.getByLabel("Import").setInputFiles(file);
  await page.getByRole("tab", { name: "Tables" }).click();
  await expect(page.getByRole("radio", { name: "Queues 1000" })).toBeChecked();
  await page.getByRole("group", { name: "Queues" }).press("End");
  await expect(marked(page)).toContainText("q1999");
  await expect(marked(page)).toBeInViewport();
  expect(await page.getByRole("row").count()).toBeLessThan(60);
});
