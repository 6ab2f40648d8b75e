// Editing on the canvas itself: the palette, fields in place, menus, notes and the clipboard.
import { readFile } from "node:fs/promises";

import axe from "axe-core";

import { expect, test, Workbench } from "./workbench.js";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });
test.beforeEach(async ({ page }) => {
  await page.goto("./#/sandbox");
  // The zoom is written as the canvas begins to listen.
  await expect(page.locator(".zoom")).toContainText("%");
});

const item = (page, name) => page.getByRole("menuitem", { name, exact: true });
const note = (page, text) => page.getByRole("img", { name: `Note: ${text}`, exact: true });

/** Types into the field that has opened by itself. */
async function type(lab, field, text) {
  await expect(lab.box(field)).toBeFocused();
  await lab.page.keyboard.type(text);
  await lab.page.keyboard.press("Enter");
}

async function add(lab, kind, name) {
  await lab.press(`Add ${kind}`);
  await type(lab, "New name", name);
  await expect(lab.node(name)).toBeFocused();
}

async function violations(page) {
  await page.evaluate(axe.source);
  return page.evaluate(async () => (await globalThis.axe.run({ preload: false })).violations.map((it) => it.id));
}

async function copyAll(page) {
  await page.getByRole("group", { name: "Diagram" }).press("Control+a");
  await expect(page.locator(".node:not([aria-current])")).toHaveCount(0);
  await page.keyboard.press("Control+c");
  return page.evaluate(() => navigator.clipboard.readText());
}

test("the topic pattern is drawn from nothing in 12 gestures", async ({ lab, page }) => {
  await page.evaluate(() => addEventListener("pointerdown", () => (window.gestures = (window.gestures ?? 0) + 1), true));
  const port = async (name) => (await lab.node(name).hover(), lab.middle(lab.node(name).locator(".port")));
  async function extend(from, down, kind, name) {
    const [x, y] = await port(from);
    await lab.drag([x, y], [x + (kind === "Queue" ? 130 : 50), y + down]);
    await item(page, kind).click();
    await type(lab, "New name", name);
  }
  await lab.drag(await lab.middle(lab.button("Add producer")), [90, 330]);
  await type(lab, "New name", "zoo-keeper");
  await extend("zoo-keeper", 0, "Topic exchange", "animals");
  await extend("animals", -90, "Queue", "orange-things");
  await type(lab, "New key", "*.orange.*");
  await extend("animals", 90, "Queue", "rabbits-and-lazy");
  await type(lab, "New key", "*.*.rabbit");
  await lab.drag(await port("animals"), await lab.middle(lab.node("rabbits-and-lazy")));
  await type(lab, "New key", "lazy.#");
  await extend("orange-things", 0, "Consumer", "painter");
  await extend("rabbits-and-lazy", 0, "Consumer", "vet");
  expect(await page.evaluate(() => window.gestures)).toBeLessThanOrEqual(12);

  const { exchanges, queues, bindings, producers, consumers } = JSON.parse(await readFile("scenarios/topic.json", "utf8"));
  await expect(lab.node("vet")).toBeFocused();
  const drawn = JSON.parse(await copyAll(page));
  expect(drawn).toMatchObject({ exchanges, queues, bindings, consumers });
  expect(drawn.producers).toMatchObject(producers.map(({ name, exchange }) => ({ name, exchange })));
  await lab.fast();
  await lab.send("lazy.brown.fox");
  await lab.shows("Consumer vet: 1 received", "Consumer painter: 0 received");
});

test("a name is typed in place: a refusal keeps it, Escape gives it up, and leaving commits it", async ({ lab, page }) => {
  await add(lab, "queue", "jobs");
  await add(lab, "queue", "mail");
  await lab.node("mail").dblclick();
  await type(lab, "New name", "jobs");
  await expect(page.getByRole("alert").filter({ hasText: "already in use" })).toBeVisible();
  await expect(lab.box("New name")).toHaveValue("jobs");
  await page.keyboard.type("-2");
  await page.keyboard.press("Escape");
  await expect(lab.node("mail")).toBeFocused();

  await page.keyboard.press("F2");
  await expect(lab.box("New name")).toBeFocused();
  const input = await page.context().newCDPSession(page);
  await input.send("Input.imeSetComposition", { text: "you", selectionStart: 3, selectionEnd: 3 });
  for (const key of ["Enter", "Escape"]) await lab.box("New name").dispatchEvent("keydown", { key, isComposing: true });
  await input.send("Input.insertText", { text: "邮件" });
  await page.mouse.click(40, 500);
  await lab.shows("Queue 邮件: 0 ready");
});

test("a note is typed, stays text, is moved and deleted, and is kept by a reload and a picture", async ({ lab, page }) => {
  const text = "<b>Why</b> a failed payment waits here for five seconds";
  await page.mouse.dblclick(200, 520);
  await item(page, "Note").click();
  await type(lab, "Text of the note", text);
  await expect(note(page, text)).toBeFocused();
  const [paper, words] = await Promise.all([".paper", "g"].map((it) => note(page, text).locator(it).boundingBox()));
  expect(words.x + words.width).toBeLessThan(paper.x + paper.width);

  const [x, y] = await lab.middle(note(page, text));
  await lab.drag([x, y], [x + 100, y - 200]);
  await expect.poll(async () => (await lab.middle(note(page, text)))[0]).toBeCloseTo(x + 100, -1);
  await page.keyboard.press("Delete");
  await expect(note(page, text)).toBeHidden();
  await lab.press("Undo");
  await expect.poll(() => lab.stored()).toContain("failed payment");
  await page.reload();
  await expect(note(page, text)).toBeInViewport();
  await lab.press("Export");
  const [picture] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: "SVG" }).click()]);
  expect(await readFile(await picture.path(), "utf8")).toContain("&lt;b&gt;Why&lt;/b&gt;");
});

test("menus open by pointer and by keyboard, and offer a node's actions", async ({ lab, page }) => {
  await add(lab, "queue", "jobs");
  await page.keyboard.press("n");
  await expect(item(page, "Consumer")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(lab.box("New name")).toBeFocused();
  expect(await violations(page)).toEqual([]);
  await type(lab, "New name", "worker");

  await lab.node("worker").click({ button: "right" });
  await expect(item(page, "Rename")).toContainText("F2");
  expect(await violations(page)).toEqual([]);
  await item(page, "Kill").click();
  await expect(lab.node("worker")).toBeFocused();
  await page.keyboard.press("Shift+F10");
  await expect(item(page, "Reconnect")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(lab.node("worker")).toBeFocused();
  await page.keyboard.press("ContextMenu");
  await expect(item(page, "Rename")).toBeFocused();
  await page.keyboard.press("ArrowUp");
  await expect(item(page, "Delete")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(lab.node("worker")).toBeHidden();
});

test("a menu keeps the focus while the picture makes room for the inspector", async ({ lab, page }) => {
  await lab.press("Routing");
  await lab.node("pager").click({ button: "right" });
  await expect(item(page, "Rename")).toBeFocused();
  await lab.settle();
  await page.keyboard.press("ArrowUp");
  await expect(item(page, "Delete")).toBeFocused();
});

test("a selection is pasted into another tab, and a field keeps its own clipboard", async ({ lab, page, context }) => {
  await add(lab, "queue", "jobs");
  await add(lab, "consumer", "worker");
  await lab.link("jobs", "worker");
  await copyAll(page);

  const other = new Workbench(await context.newPage());
  await other.page.goto("./#/sandbox");
  await other.press("Add note");
  await type(other, "Text of the note", "Mine");
  await expect(note(other.page, "Mine")).toBeFocused();
  await other.page.keyboard.press("Control+v");
  await other.page.mouse.click(60, 480, { button: "right" });
  await item(other.page, "Paste").click();
  await other.shows("Queue jobs-1: 0 ready", "Consumer worker-1: 0 received", "Note: Mine");
  expect(JSON.parse(await copyAll(other.page)).consumers.at(-1).queues).toEqual([expect.stringMatching(/^jobs-\d$/)]);

  await other.box("Routing key").fill("just.text");
  await other.box("Routing key").press("Control+a");
  await other.page.keyboard.press("Control+x");
  expect(await other.page.evaluate(() => navigator.clipboard.readText())).toBe("just.text");
  await other.shows("Queue jobs-1: 0 ready");
});

test("a lesson's binding key is typed in place", async ({ lab, page }) => {
  await page.goto("./#/learn/zero-words");
  await page.locator(".canvas .link .label", { hasText: "parcel" }).first().dblclick();
  await type(lab, "New key", "parcel.#.*");
  await expect(page.locator(".canvas .link.selected .label")).toContainText("parcel.#.*");
});

test.describe("by touch", () => {
  test.use({ hasTouch: true, isMobile: true, viewport: { width: 390, height: 844 } });

  test("a node is dragged from the palette, and a long press opens its menu", async ({ lab, page }) => {
    const session = await page.context().newCDPSession(page);
    const touch = (type, ...points) => session.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y]) => ({ x, y })) });
    await touch("touchStart", await lab.middle(lab.button("Add queue")));
    for (const y of [200, 300, 400]) await touch("touchMove", [200, y]);
    await touch("touchEnd");
    await type(lab, "New name", "jobs");

    await lab.node("jobs").hover();
    await touch("touchStart", await lab.middle(lab.node("jobs")));
    await expect(item(page, "Duplicate")).toBeVisible();
    await touch("touchEnd");
    await item(page, "Duplicate").tap();
    await expect(page.locator(".node")).toHaveCount(2);
  });
});

test("a link that is dropped on the inspector comes to nothing", async ({ lab, page }) => {
  await add(lab, "producer", "shop");
  await lab.node("shop").click();
  const port = () => lab.middle(lab.node("shop").locator(".port"));
  await lab.drag(await port(), await lab.middle(page.locator(".sandbox > .panel")));
  await lab.settle();
  await expect(page.locator('[role="menu"], .linking-prompt.shown')).toHaveCount(0);
  const [x, y] = await port();
  await lab.drag([x, y], [x + 60, y + 120]);
  await expect(item(page, "Topic exchange")).toBeVisible();
});

test("a queue that holds a message is deleted only with consent, and the focus stays in the picture", async ({ lab, page }) => {
  await lab.press("Add producer", "Add queue");
  await lab.link("producer-1", "queue-1");
  await lab.fast();
  await lab.run("Send");
  await lab.node("queue-1").click();
  await page.keyboard.press("Delete");
  const question = page.getByRole("dialog", { name: "Delete queue-1?" });
  await expect(question).toContainText("The 1 message in it will be lost.");
  await question.getByRole("button", { name: "Delete" }).click();
  await expect(lab.node("queue-1")).toBeHidden();
  await expect(page.locator(".canvas :focus")).toHaveCount(1);
});
