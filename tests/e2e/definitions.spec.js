// A broker's definitions in the sandbox.
import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { expect, test } from "./workbench.js";

const fixture = (name) => fileURLToPath(new URL(`../fixtures/definitions/${name}.json`, import.meta.url));
const node = (page, name) => page.getByRole("img", { name: new RegExp(`^${name}`) });

async function openWith(page, name) {
  await page.goto("./#/sandbox");
  await expect(page.getByText("The file does not leave your browser.")).toBeVisible();
  await page.getByLabel("Import").setInputFiles(fixture(name));
}

async function paste(page, text) {
  await page.evaluate((it) => navigator.clipboard.writeText(it), text);
  await page.keyboard.press("ControlOrMeta+v");
}

test("what does not fit is reported and marked, also after a reload", async ({ lab, page }) => {
  await openWith(page, "plugins");
  await expect(page.getByText("Imported 2 exchanges, 3 queues, 4 bindings and 3 policies")).toBeVisible();
  await page.reload();
  await lab.shows("Exchange by-driver: x-random, not simulated");
  await lab.shows("Queue fares: 0 ready, 0 unacked, shovel not simulated");
  await node(page, "Queue ratings: not on the broker").click();
  await expect(page.getByRole("complementary")).toContainText("as there is no queue ratings");
  await node(page, "Exchange by-driver").click();
  await expect(page.getByRole("complementary")).toContainText("This type is not simulated");

  await lab.press("Report (10)");
  const report = page.getByRole("dialog", { name: "Import report" });
  await expect(report.getByRole("listitem")).toHaveCount(10);
  await expect(report).toContainText("Parameter to-billing in virtual host /: a shovel");
  await lab.press("Clear the report and its marks");
  await expect(node(page, "Queue ratings")).toHaveCount(0);
  await lab.shows("Exchange by-driver: x-random, not simulated");
});

test("no secret reaches storage or the exported definitions", async ({ lab, page }) => {
  await openWith(page, "plugins");
  await lab.press("Export");
  const exported = await exportDefinitions(page);
  expect(JSON.parse(exported).queues.map((it) => it.name)).toEqual(["fares", "history", "shard-1"]);
  const stored = () => lab.stored();
  await expect.poll(stored).toContain("to-billing");
  expect(exported + (await stored())).not.toContain("hunter2");
});

async function exportDefinitions(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: "Definitions" }).click()]);
  return readFile(await download.path(), "utf8");
}

test("an export has users only if they are asked for, and names what it leaves out", async ({ lab, page }) => {
  await openWith(page, "plugins");
  await lab.shows("Exchange rides: topic");
  await lab.press("Export");
  const box = page.getByRole("checkbox", { name: "Include users and permissions" });
  await expect(box).not.toBeChecked();
  await expect(box).toHaveAccessibleDescription(/clears the password/);
  expect(JSON.parse(await exportDefinitions(page)).users).toEqual([]);
  const notes = page.getByRole("group", { name: "The definitions are exported" });
  for (const named of ["The user ops", "to-billing", "east"]) await expect(notes).toContainText(named);

  await lab.press("Export");
  await box.check();
  expect(JSON.parse(await exportDefinitions(page)).users).toMatchObject([{ name: "ops" }]);
  await expect(notes).toContainText("The import clears");
  await expect(notes).toBeFocused();

  await page.getByLabel("Import").setInputFiles(fixture("library"));
  await expect(notes).toHaveCount(0);
  await lab.press("Export");
  await expect(box).not.toBeChecked();
});

test("definitions can be pasted, and a bad paste leaves the work as it was", async ({ lab, page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.goto("./#/sandbox");
  await expect(page.getByLabel("Import")).toBeAttached();
  await paste(page, await readFile(fixture("library"), "utf8"));
  await lab.shows("Exchange loans: topic");
  await paste(page, '{"queues": [\n{"name": "q"},]}');
  await expect(page.getByRole("alert").filter({ hasText: "line 2, column 15: trailing comma" })).toBeVisible();
  await node(page, "Queue overdue").click();
  await lab.box("Name").focus();
  await paste(page, '{"queues": []}');
  await expect(lab.box("Name")).toHaveValue(/\{"queues": \[\]\}/);
  await lab.shows("Exchange loans: topic");
});
