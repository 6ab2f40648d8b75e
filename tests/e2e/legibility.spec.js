// As it opens, everything built in is all in view with names that can be read. What is too large opens on its parts.
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "./workbench.js";

const LEAST_NAME = 11;
const root = new URL("../../", import.meta.url);
const read = (path) => readFileSync(new URL(path, root));
const upTo = (count, make) => Array.from({ length: count }, (_, number) => make(number));

async function importFile(page, buffer) {
  await page.getByLabel("Import", { exact: true }).setInputFiles({ name: "mine.json", mimeType: "application/json", buffer });
}

/**
 * Lists what is wrong with the picture as the browser has drawn it. `data-room` is the width that the picture allows
 * a word, and tests/course/labels.rs checks that no two such rooms overlap.
 */
function faults(svg, { leastName, mustFit }) {
  const shown = (selector, within = svg) => [...within.querySelectorAll(selector)].filter((it) => it.getBoundingClientRect().width > 0);
  const frame = (document.querySelector(".free-area") ?? svg).getBoundingClientRect();
  const nodes = shown(".node");
  const found = nodes.length > 0 ? [] : ["no node is drawn"];
  for (const node of nodes) {
    const name = node.ariaLabel.split(":")[0];
    const sizes = shown("text.name, text.afar", node).map((it) => parseFloat(getComputedStyle(it).fontSize) * it.getScreenCTM().a);
    const isNameless = sizes.length === 0 && !node.matches(".absent");
    if (isNameless || Math.min(...sizes) < leastName) found.push(`${name} is written at [${sizes}] px`);
    const { left, right, top, bottom } = node.querySelector(".body").getBoundingClientRect();
    if (mustFit && (left < frame.left || right > frame.right || top < frame.top || bottom > frame.bottom)) found.push(`${name} is out of view`);
  }
  const words = shown("text[data-room]");
  if (words.length < nodes.length) found.push("words do not say their room");
  // Glyphs are rounded to whole pixels.
  const spills = (word) => word.getComputedTextLength() > Number(word.dataset.room) + 2;
  return [...found, ...words.filter(spills).map((it) => `“${it.textContent}” is ${it.getComputedTextLength()} wide, in ${it.dataset.room}`)];
}

async function expectLegible(page, what, mustFit = true) {
  const picture = page.getByRole("group", { name: /^(Diagram|示意图)$/ });
  await expect.soft.poll(() => picture.evaluate(faults, { leastName: LEAST_NAME, mustFit }), { message: what, timeout: 5000 }).toEqual([]);
}

const scale = (page) => page.locator(".world").evaluate((it) => it.getScreenCTM().a);

test("each example of the gallery can be read on a laptop, and so can a real topology", async ({ lab, page }) => {
  test.slow();
  await page.setViewportSize({ width: 1280, height: 720 });
  await page.goto("./#/sandbox");
  const cards = page.getByRole("list", { name: "Examples" }).getByRole("button");
  for (const index of readdirSync(new URL("scenarios/gallery", root)).keys()) {
    await lab.press("Gallery");
    const title = await cards.nth(index).textContent();
    await cards.nth(index).click();
    await expect(cards).toHaveCount(0);
    await expectLegible(page, title);
    if (title.includes("Retry with back-off")) await expect.poll(() => scale(page)).toBeGreaterThanOrEqual(0.8);
  }

  await page.setViewportSize({ width: 1440, height: 900 });
  await importFile(page, read("tests/fixtures/definitions/shop.json"));
  await expect(page.locator(".node")).toHaveCount(16);
  await expectLegible(page, "shop.json");

  await page.setViewportSize({ width: 390, height: 844 });
  await importFile(page, read("scenarios/gallery/retry.json"));
  await expect(page.locator(".node")).toHaveCount(8);
  await expectLegible(page, "the retry example on a phone", false);
});

test.describe("on a phone, in Chinese", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, locale: "zh-CN" });

  test("each lesson stands upright and can be read", async ({ page }) => {
    test.slow();
    const ids = readdirSync(new URL("lessons", root)).map((it) => it.replace(".json", "")).filter((it) => it !== "contents");
    for (const id of ids) {
      await page.goto(`./#/learn/${id}`);
      await expect(page.getByRole("heading", { level: 1 })).toHaveText(JSON.parse(read(`lessons/${id}.json`)).title.zh);
      await expectLegible(page, id);
      expect.soft((await page.locator(".free-area").boundingBox()).height, id).toBeLessThanOrEqual(844);
    }
  });
});

test("a large import opens on its parts, each of which leads in and back by pointer and keyboard", async ({ lab, page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await page.goto("./#/sandbox");
  const large = {
    version: 1,
    vhosts: upTo(2, (it) => ({ name: `v${it}` })),
    exchanges: upTo(20, (it) => ({ name: `x${it}`, vhost: `v${it % 2}`, type: "topic" })),
    queues: upTo(60, (it) => ({ name: `q${it}`, vhost: `v${it % 2}` })),
    bindings: upTo(60, (it) => ({ vhost: `v${it % 2}`, source: `x${it % 20}`, destination: `q${it}`, routing_key: `k${it}` })),
  };
  await importFile(page, Buffer.from(JSON.stringify(large)));
  const overview = page.getByRole("region", { name: "Overview" });
  const part = (name) => overview.getByRole("button", { name: new RegExp(`^${name} 1 exchange · 3 queues`) });
  await expect(overview.getByRole("heading")).toHaveText([/v0 10 exchanges · 30 queues/, /v1 10 exchanges · 30 queues/]);
  await expect(lab.node("q0")).toBeHidden();

  await part("x4").click();
  await expect(page.locator(".node")).toHaveCount(4);
  await expectLegible(page, "a part");
  await lab.press("Overview");
  await expect(part("x4")).toBeFocused();

  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await lab.shows("Queue q46: 0 ready");
  await expect(page.getByRole("group", { name: "Diagram" })).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(part("x6")).toBeFocused();

  await lab.press("Show it all");
  await expect(lab.node("q0")).toBeVisible();
});
