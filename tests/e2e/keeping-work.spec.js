// Saves, files, pictures and links.
import { readFile } from "node:fs/promises";
import { expect, test } from "./workbench.js";

const fixture = (name) => readFile(new URL(`../fixtures/${name}`, import.meta.url), "utf8");
const withQueues = (...names) => JSON.stringify({ version: 1, queues: names.map((name) => ({ name })) });
const queues = (page) => page.getByRole("img", { name: /^Queue / });
const addQueue = (page) => page.getByRole("button", { name: "Add queue" }).click();
const said = (page, text) => expect(page.getByRole("alert").filter({ hasText: text })).toBeVisible();

async function openSandbox(page) {
  await page.goto("./#/sandbox");
  await expect(page.getByLabel("Import")).toBeAttached();
}

function importFile(page, contents, name = "mine.json") {
  return page.getByLabel("Import").setInputFiles({ name, mimeType: "application/json", buffer: Buffer.from(contents) });
}

async function exported(page, format) {
  await page.getByRole("button", { name: "Export" }).click();
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: format }).click()]);
  return readFile(await download.path());
}

async function state(page) {
  const nodes = await page.locator(".node").evaluateAll((all) => all.map((node) => node.ariaLabel).sort());
  const step = await page.getByRole("slider", { name: "Timeline" }).inputValue();
  return { nodes, step, narration: await page.getByRole("status", { name: "Narration" }).textContent() };
}

test("a link made mid-run opens in a fresh profile to the same state", async ({ lab, page, context, browser }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await openSandbox(page);
  await lab.press("Gallery", "Retry with back-off");
  await page.locator("summary", { hasText: "Try this" }).click();
  await expect(page.getByText("Send one job and follow it")).toBeVisible();
  await addQueue(page);
  for (let steps = 0; steps < 7; steps++) await lab.step();
  await lab.press("Share", "Copy");
  await expect(page.getByText("Copied.")).toBeVisible();
  const link = await lab.box("Link").inputValue();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(link);

  const stranger = await (await browser.newContext()).newPage();
  await stranger.goto(link);
  await expect.poll(() => state(stranger)).toEqual(await state(page));
  await stranger.reload();
  await expect.poll(() => state(stranger)).toEqual(await state(page));
});

test("a pattern page is shared, and opens in the sandbox as it stands", async ({ lab, page }) => {
  await lab.open("topic");
  for (let steps = 0; steps < 4; steps++) await lab.step();
  const before = await state(page);
  await lab.press("Share");
  await expect(lab.box("Link")).toBeFocused();
  await expect(lab.box("Link")).toHaveValue(/\/dist\/#\/s\/1\./);
  await lab.button("Open in sandbox").click();
  await expect(page).toHaveURL(/#\/sandbox$/);
  await expect.poll(() => state(page)).toEqual(before);
  await page.goBack();
  await expect(page.getByRole("heading", { name: "Topic", exact: true })).toBeVisible();
});

test("a link that arrives in an open page shelves the work, and a bad one leaves it", async ({ lab, page }) => {
  const payload = (await fixture("run-link-v1.txt")).trim();
  await openSandbox(page);
  await addQueue(page);
  await page.goto(`./#/s/${payload.slice(0, 200)}`);
  await said(page, "its end is missing");
  await expect(queues(page)).toHaveCount(1);
  await page.goto(`./#/s/${payload}`);
  await lab.shows("Queue audit: 1 ready, 0 unacked");
  await expect(page.getByText("kept in Saves, under Recent")).toBeVisible();
  await lab.press("Saves", "Open Untitled");
  await expect(queues(page)).toHaveCount(1);
});

test("two tabs that start from one autosave each keep their own", async ({ page, context }) => {
  await openSandbox(page);
  await addQueue(page);
  await page.reload();
  await expect(queues(page)).toHaveCount(1);
  // A tab that is opened this way starts with a copy of the session, as a duplicated one does.
  const [twin] = await Promise.all([context.waitForEvent("page"), page.evaluate(() => void open(location.href))]);
  await expect(queues(twin)).toHaveCount(1);
  await addQueue(twin);
  await twin.reload();
  await page.reload();
  await expect(queues(twin)).toHaveCount(2);
  await expect(queues(page)).toHaveCount(1);
});

test("named saves are made, replaced with consent, renamed, opened and deleted", async ({ lab, page }) => {
  await openSandbox(page);
  await addQueue(page);
  await lab.press("Saves");
  await lab.enter("Save as", "first");
  await lab.press("Close");
  await addQueue(page);
  await lab.press("Saves", "Save");
  await said(page, "already a save called first");
  await expect(lab.button("Cancel")).toBeFocused();
  await lab.press("Replace", "Rename first");
  await lab.enter("New name", "第二");
  await lab.press("Close", "New");
  await expect(queues(page)).toHaveCount(0);
  const saves = page.getByRole("list", { name: "Named saves" });
  await lab.press("Saves");
  await saves.getByRole("button", { name: "Open 第二" }).click();
  await expect(queues(page)).toHaveCount(2);
  await expect(lab.fileMenu).toBeFocused();
  await lab.press("Saves");
  await saves.getByRole("button", { name: "Delete 第二" }).click();
  await saves.getByRole("button", { name: "Delete", exact: true }).click();
  await expect(saves.getByRole("listitem")).toHaveCount(0);
});

const faults = {
  "storage is full": async (page) => {
    const devtools = await page.context().newCDPSession(page);
    await devtools.send("Storage.overrideQuotaForOrigin", { origin: new URL(test.info().project.use.baseURL).origin, quotaSize: 1 });
  },
  "blocks storage": (page) =>
    page.addInitScript(() => {
      const get = () => {
        throw new DOMException("", "SecurityError");
      };
      Object.defineProperties(window, { indexedDB: { get }, localStorage: { get }, sessionStorage: { get } });
    }),
};
for (const [fault, cause] of Object.entries(faults)) {
  test(`work is held in memory when told: ${fault}`, async ({ lab, page }) => {
    await cause(page);
    await openSandbox(page);
    await addQueue(page);
    await said(page, fault);
    await lab.press("New", "Saves", "Open Untitled");
    await expect(queues(page)).toHaveCount(1);
  });
}

test("what an earlier release kept in localStorage moves to the database", async ({ lab, page }) => {
  const stored = { ...JSON.parse(await fixture("storage-v1.json")), "amqp-lab.v1.attempt.first-topology": withQueues("mine") };
  await lab.open("simple");
  await page.evaluate((items) => Object.assign(localStorage, items), stored);
  await openSandbox(page);
  await expect(queues(page)).toHaveCount(3);
  await expect(page.getByRole("slider", { name: "Timeline" })).toHaveValue("2");
  await expect.poll(() => page.evaluate(() => localStorage.length)).toBe(0);
  await page.reload();
  await lab.press("Saves", "Open 订单");
  await expect(queues(page)).toHaveCount(2);
  await page.goto("./#/learn/first-topology");
  await lab.shows("Queue mine: 0 ready");
});

test("work that localStorage has no room for is back after a reload", async ({ lab, page }) => {
  const samples = Array(8).fill({ body: "x".repeat(900_000) });
  await openSandbox(page);
  await importFile(page, JSON.stringify({ version: 1, producers: [{ name: "bulky", samples: [{}, ...samples] }] }));
  await addQueue(page);
  await expect.poll(async () => (await lab.stored()).includes("queue-1")).toBe(true);
  await page.reload();
  await lab.shows("Producer bulky: 0 sent", "Queue queue-1: 0 ready");
});

test("a file is picked or dropped, a bad one changes nothing, and an export comes back", async ({ lab, page }) => {
  await openSandbox(page);
  await importFile(page, Buffer.from(`\uFEFF${withQueues("订单")}`, "utf16le"));
  await lab.shows("Queue 订单: 0 ready, 0 unacked");
  await importFile(page, '{"version": 1,\n"queus": []}');
  await said(page, "mine.json was not opened: line 2, column 7: unknown field");
  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(100_000_001)], "huge.json"));
    document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
  });
  await said(page, "limit of 100 MB");
  const file = String(await exported(page, "Scenario file"));
  expect(JSON.parse(file)).toMatchObject({ version: 1, queues: [{ name: "订单" }] });

  await lab.press("New");
  await expect(queues(page)).toHaveCount(0);
  const dataTransfer = await page.evaluateHandle((text) => {
    const dragged = new DataTransfer();
    dragged.items.add(new File([text], "again.json"));
    return dragged;
  }, file);
  await page.getByRole("main").dispatchEvent("drop", { dataTransfer });
  await lab.shows("Queue 订单: 0 ready, 0 unacked");
  expect(String(await exported(page, "Scenario file"))).toBe(file);
});

test("a picture is whole and plain, in the theme's colours, and names stay text", async ({ lab, page }) => {
  const names = ["<script>a()</script>", `"'&amp;]]>`, "a\u0001\u001b\uFFFF", "订单"];
  await openSandbox(page);
  await importFile(page, withQueues(...names));
  await expect(queues(page)).toHaveCount(4);
  const svg = String(await exported(page, "Diagram as SVG"));
  const parsed = await page.evaluate((text) => {
    const all = [...new DOMParser().parseFromString(text, "image/svg+xml").querySelectorAll("*")];
    const titles = all.filter((it) => it.tagName === "title").map((it) => it.textContent.replace(/: durable$/, ""));
    return { tags: [...new Set(all.map((it) => it.tagName))].sort(), titles: titles.sort() };
  }, svg);
  expect(parsed).toEqual({ tags: ["g", "rect", "svg", "text", "title"], titles: names.with(2, "a␁␛\uFFFD").sort() });

  await queues(page).first().click();
  await lab.press("Zoom in", "Zoom in", "Zoom in");
  expect(String(await exported(page, "Diagram as SVG"))).toBe(svg);
  const png = await exported(page, "Diagram as PNG");
  expect(png.readUInt32BE(16)).toBe(2 * Number(svg.match(/ width="(\d+)"/)[1]));

  await lab.press("Use the dark theme");
  const background = (text) => text.match(/fill="(.*?)"/)[1];
  expect([svg, String(await exported(page, "Diagram as SVG"))].map(background)).toEqual([
    "rgb(246, 246, 244)",
    "rgb(20, 22, 26)",
  ]);
});

test("the PNG shows what a browser draws from the SVG", async ({ lab, page, context }) => {
  await openSandbox(page);
  await lab.press("Gallery", "Retry with back-off");
  for (let steps = 0; steps < 2; steps++) await lab.step();
  const [svg, png] = [await exported(page, "Diagram as SVG"), await exported(page, "Diagram as PNG")];
  const sources = [`data:image/png;base64,${png.toString("base64")}`, `data:image/svg+xml;base64,${svg.toString("base64")}`];
  const { inked, unlike } = await (await context.newPage()).evaluate(async (sources) => {
    const images = sources.map((src) => Object.assign(new Image(), { src }));
    await Promise.all(images.map((image) => image.decode()));
    // Small, so that the smoothing of edges does not count.
    const [width, height] = [images[0].width, images[0].height];
    const [ours, theirs] = await Promise.all(images.map(async (image) => {
      const [whole, small] = [new OffscreenCanvas(width, height), new OffscreenCanvas(width / 4, height / 4)];
      whole.getContext("2d").drawImage(image, 0, 0, width, height);
      const pen = Object.assign(small.getContext("2d"), { imageSmoothingQuality: "high" });
      pen.drawImage(whole, 0, 0, small.width, small.height);
      return pen.getImageData(0, 0, small.width, small.height).data;
    }));
    const count = (other) => theirs.filter((level, at) => Math.abs(level - other(at)) > 48).length;
    return { inked: count((at) => theirs[at % 4]), unlike: count((at) => ours[at]) };
  }, sources);
  expect(inked).toBeGreaterThan(1000);
  expect(unlike).toBeLessThan(inked / 50);
});
