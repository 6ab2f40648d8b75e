// axe-core, with all its default rules, on every screen and state.
import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";

import { audit } from "./audit.js";
import { expect, test } from "./workbench.js";

const file = (path) => fileURLToPath(new URL(path, import.meta.url));
const show = (page, name) => page.getByRole("tab", { name }).click();
const unfoldAll = (page) => page.locator("main details").evaluateAll((all) => all.forEach((it) => (it.open = true)));

/** Audits what the button opens, and closes it again. */
async function auditBehind(lab, button) {
  await lab.press(button);
  await expect(lab.page.locator("dialog[open], :popover-open")).toBeVisible();
  await audit(lab.page, button);
  await lab.page.keyboard.press("Escape");
}

async function openSandbox(lab, path) {
  await lab.page.goto("./#/sandbox");
  await lab.fast();
  await lab.page.getByLabel("Import", { exact: true }).setInputFiles(file(path));
  await expect(lab.page.locator(".node").first()).toBeVisible();
}

test.slow();

for (const pattern of ["simple", "work", "pubsub", "routing", "topic", "rpc"]) {
  test(`axe: the ${pattern} pattern`, async ({ lab, page }) => {
    await lab.openFast(pattern);
    await audit(page, "at rest");
    await lab.run("Send");
    await lab.press("Back", "Back");
    await page.keyboard.press("m");
    await unfoldAll(page);
    await audit(page, "mid-run, with a message picked");
  });
}

test("axe: a pattern page's mistake, Share, shortcuts and presenter mode", async ({ lab, page }) => {
  await lab.openFast("routing");
  await lab.send("debug");
  await lab.enter("Binding key 2 of journal", "error");
  await page.locator("#update > div").evaluate((it) => (it.hidden = false));
  await audit(page, "a drop, a mistake, and news of a release");
  await lab.node("pager").press("Enter");
  await audit(page, "the card on a node");
  await page.getByRole("dialog", { name: "pager" }).press("Escape");
  await auditBehind(lab, "Share");
  await auditBehind(lab, "Keyboard shortcuts");
  // A window that fills the screen cannot be resized.
  await page.evaluate(() => Object.defineProperty(document, "fullscreenEnabled", { value: false }));
  await page.getByRole("button", { name: /^Present/ }).click();
  await audit(page, "presenting");
});

test("axe: the wildcard lab", async ({ lab, page }) => {
  await page.goto("./#/topics");
  await expect(lab.box("Add key")).toBeVisible();
  await audit(page, "as it opens");
  for (const pattern of ["user#", "#", "a..b", ""]) await lab.enter("Add pattern", pattern);
  for (const key of ["", "Lazy.x "]) await lab.enter("Add key", key);
  await unfoldAll(page);
  await audit(page, "with warnings and relations");
  await lab.press("Clear");
  await audit(page, "empty");
  await lab.press("Puzzles");
  await lab.enter("Add pattern", "#");
  await audit(page, "a puzzle");
  await page.getByRole("button", { name: /^Run/ }).click();
  await expect(lab.narration).toBeVisible();
  await audit(page, "as a topology");
});

test("axe: the sandbox's dialogs, menus and errors", async ({ lab, page }) => {
  await page.goto("./#/sandbox");
  await expect(lab.narration).toBeVisible();
  await audit(page, "empty");
  await lab.press("Gallery", "Retry with back-off", "Saves");
  await lab.enter("Save as", "first");
  await lab.press("Close");
  for (const button of ["Gallery", "Saves", "File: first", "Export", "Keyboard shortcuts"]) await auditBehind(lab, button);
  await lab.fast();
  await lab.fillQueue("parked");
  await page.getByRole("combobox", { name: "Type", exact: true }).selectOption("quorum");
  await expect(page.getByRole("dialog")).toBeVisible();
  await audit(page, "consent");
  await lab.press("Cancel");
  await lab.enter("Name", "amq.mine");
  await page.getByLabel("Import", { exact: true }).setInputFiles({ name: "bad.json", mimeType: "application/json", buffer: Buffer.from("{") });
  await page.getByRole("combobox", { name: "Find by name" }).fill("a");
  await audit(page, "a refusal, a bad file and a search");
  await page.getByRole("combobox", { name: "Find by name" }).fill("nothing");
  await audit(page, "a search in vain");
});

test("axe: the sandbox's inspectors", async ({ lab, page }) => {
  await openSandbox(lab, "../../scenarios/gallery/headers.json");
  await lab.run("Send");
  await lab.showPublishForm();
  await lab.press("Broker");
  for (const [fold, box] of [["Policies", "New policy"], ["Users and permissions", "New user"]]) {
    await page.locator("summary", { hasText: fold }).click();
    await lab.enter(box, "new");
  }
  await unfoldAll(page);
  await audit(page, "the broker");
  for (const kind of ["Producer", "Exchange", "Consumer", "Queue"]) {
    await page.locator(`.node[aria-label^="${kind} "]`).first().press("Enter");
    await unfoldAll(page);
    await audit(page, kind);
  }
  for (const [key, state] of [["l", "a link"], ["Control+a", "several nodes"], ["c", "a link in hand"]]) {
    await lab.node("pdf-reports").press(key);
    await audit(page, state);
  }
});

test("axe: the sandbox's tabs", async ({ lab, page }) => {
  await openSandbox(lab, "../../scenarios/topic.json");
  await lab.run("Send");
  await lab.press("Back", "Back");
  await page.keyboard.press("m");
  await show(page, "Events");
  await audit(page, "Events, with a message picked");
  await page.keyboard.press("Escape");
  for (const tab of ["Tables", "Charts", "Findings", "Code", "Protocol"]) {
    await show(page, tab);
    await audit(page, tab);
  }
  await page.getByRole("button", { name: /^basic\.publish/ }).click();
  await audit(page, "frames");
  await page.keyboard.press("Escape");
  await show(page, "Console");
  for (const line of ["help", "list_queues", "nonsense"]) await lab.enter("rabbitmqctl command", line);
  await lab.run("Broker", "Restart broker");
  await audit(page, "Console, and the report after a fault");
});

test("axe: an import's report and findings", async ({ lab, page }) => {
  await openSandbox(lab, "../fixtures/definitions/plugins.json");
  await show(page, "Findings");
  await lab.node("by-driver").press("Enter");
  await audit(page, "imported");
  await auditBehind(lab, "Report (10)");
});

test("axe: the course's index, its glossary and its questions", async ({ lab, page }) => {
  for (const [address, heading] of [["learn", "Course"], ["glossary", "Glossary"]]) {
    await page.goto(`./#/${address}`);
    await expect(page).toHaveTitle(new RegExp(heading));
    await expect(page.getByRole("heading", { level: 1 })).toBeVisible();
    await audit(page, heading);
  }
  await page.goto("./#/learn/first-message");
  await expect(lab.box("Your guess")).toBeVisible();
  await auditBehind(lab, "exchange");
  await lab.fast();
  await lab.enter("Your guess", "0");
  await expect(lab.button("Next question")).toBeVisible();
  await audit(page, "a wrong guess");
  await page.goto("./#/learn/star");
  await expect(page.getByRole("checkbox").first()).toBeVisible();
  await audit(page, "a choice of queues");
});

test("axe: a fix and a build", async ({ lab, page }) => {
  await page.goto("./#/learn/zero-words");
  await lab.press("Check");
  await audit(page, "a failed check");
  await lab.press("Watch it");
  await page.keyboard.press("m");
  await audit(page, "watching a trial");
  await page.goto("./#/learn/first-topology");
  await expect(lab.button("Check")).toBeVisible();
  await lab.press("Add queue");
  await audit(page, "a build's options");
  await lab.press("Close the inspector");
  while (await page.getByRole("button", { name: /hint/i }).isVisible()) await page.getByRole("button", { name: /hint/i }).click();
  await page.getByRole("button", { name: /solution/ }).click();
  await lab.press("Check");
  await audit(page, "solved");
});

test("axe: the embedded view, and pages that only say what is wrong", async ({ lab, page }) => {
  const run = (await readFile(file("../fixtures/run-link-v1.txt"), "utf8")).trim();
  await page.goto(`./?embed#/s/${run}`);
  await expect(lab.narration).toBeVisible();
  await audit(page, "embedded");
  for (const address of ["#/nowhere", "?embed#/s/broken", "#/learn/nothing", "#/topics/run?v=1&z=broken"]) {
    await page.goto(`./${address}`);
    await expect(page.locator(".message-page:visible")).toBeVisible();
    await audit(page, address);
  }
});

test("axe: the front door", async ({ lab, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.goto("./");
  await lab.step();
  await audit(page, "front door");
});

test("axe: the page that could not load", async ({ page }) => {
  await page.route("**/*.wasm", (route) => route.abort());
  await page.goto("./");
  await expect(page.getByRole("heading", { name: "AMQP Lab could not load" })).toBeVisible();
  await audit(page, "no wasm");
});
