// The sandbox's frame: the picture gets the room, and nothing that floats covers a node.
import { fileURLToPath } from "node:url";

import { expect, test } from "./workbench.js";

const FLOATING = ".palette, .view-tools, .history, .looking, .scope, .linking-prompt.shown, .prompt, .banner, .fault-report, .panel, .bottom-panel, .notice";

const inspector = (page) => page.getByRole("complementary", { name: "Controls" });
const edge = (page) => page.getByRole("separator", { name: "Height of the panel" });
const panelHeight = async (page) => (await page.getByRole("tabpanel").boundingBox()).height;

/** Expects each node to be in the window, with nothing over it. */
async function expectClear(lab, state, nodes = lab.page.locator(".node")) {
  await lab.settle();
  const hidden = (all, floating) =>
    all.flatMap((node) => {
      const it = node.querySelector(".body").getBoundingClientRect();
      const covers = ({ left, right, top, bottom }) => left < it.right && it.left < right && top < it.bottom && it.top < bottom;
      const over = [...document.querySelectorAll(floating)].filter((box) => covers(box.getBoundingClientRect()));
      const isOutside = it.left < 0 || it.top < 0 || it.right > innerWidth || it.bottom > innerHeight;
      return [...over.map((box) => box.className), ...(isOutside ? ["the edge"] : [])].map((name) => `${node.ariaLabel} under ${name}`);
    });
  await expect(nodes.first(), state).toBeVisible();
  await expect.poll(() => nodes.evaluateAll(hidden, FLOATING), state).toEqual([]);
}

async function start(lab, pattern) {
  await lab.page.goto("./#/sandbox");
  await lab.press(pattern);
  await lab.fast();
}

test("the empty sandbox fills the window, and offers ways to start", async ({ lab, page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await page.goto("./#/sandbox");
  for (const name of ["Send", "Add queue", "Share", "Gallery", "Choose a file"]) await expect(lab.button(name)).toBeInViewport();
  await expect(lab.box("Routing key")).toBeInViewport();
  await expect(inspector(page)).toBeHidden();
  await expect(page.getByRole("tabpanel")).toBeHidden();
  const free = await page.locator(".free-area").boundingBox();
  expect(free.width).toBeGreaterThanOrEqual(1260);
  expect(free.height).toBeGreaterThanOrEqual(480);

  await Promise.all([page.waitForEvent("filechooser"), lab.press("Choose a file")]);
  await lab.press("Work queue");
  await lab.shows("Queue tasks: 0 ready");
  await expect(page.getByRole("banner")).toContainText("Saved");
});

test("no hint, bar or panel covers a node", async ({ lab, page }) => {
  await start(lab, "Routing");
  await expectClear(lab, "as it opens");
  await page.locator('.node[aria-label^="Consumer"]').last().click();
  await expect(inspector(page)).toBeVisible();
  await expectClear(lab, "with the inspector");
  await lab.press("Connect to…");
  await expectClear(lab, "with a link in hand");
  await page.locator('.node[aria-label^="Consumer"]').first().click();
  await expect(page.getByRole("alert").filter({ hasText: /\w/ })).toBeVisible();
  await expectClear(lab, "with a refusal");
  await lab.showTab("Events");
  await expectClear(lab, "with the bottom panel");
  await lab.press("Add consumer");
  await expectClear(lab, "with a new node");
  await lab.run("Send", "Broker", "Restart broker");
  await expect(page.getByRole("region", { name: "After the fault" })).toBeVisible();
  await expectClear(lab, "with a report");
});

test("the picture makes room for the inspector only once the pointer is done", async ({ lab, page }) => {
  await page.clock.install();
  await start(lab, "Simple");
  const body = lab.node("receiver").locator(".body");
  await page.mouse.move(...(await lab.middle(body)));
  const place = await body.boundingBox();
  await page.clock.pauseAt(Date.now() + 60_000);
  await page.mouse.down();
  await page.clock.runFor(2000);
  expect(await body.boundingBox()).toEqual(place);
  await page.mouse.up();
  await page.clock.runFor(300);
  await expect(inspector(page)).toBeVisible();
  expect(await body.boundingBox()).toEqual(place);
  const underThePointer = ({ x, y, width, height }) => document.elementFromPoint(x + width / 2, y + height / 2).closest(".node")?.ariaLabel;
  expect(await page.evaluate(underThePointer, place)).toContain("receiver");
  await page.clock.resume();
  await expectClear(lab, "afterwards");
  expect(await body.boundingBox()).not.toEqual(place);

  await lab.press("Close the inspector");
  await expect(inspector(page)).toBeHidden();
  await expect(lab.node("receiver")).toBeFocused();
});

test("the bottom panel is dragged or keyed to any height, and remembers", async ({ lab, page }) => {
  await start(lab, "Simple");
  const [x, y] = await lab.middle(edge(page));
  await lab.drag([x, y], [x, y - 333]);
  await expect.poll(() => panelHeight(page)).toBeCloseTo(333, -1);
  await lab.showTab("Findings");
  await edge(page).press("ArrowDown");
  await page.reload();
  await expect(page.getByRole("tabpanel", { name: "Findings" })).toBeVisible();
  expect(await panelHeight(page)).toBeCloseTo(285, -1);

  await edge(page).press("End");
  await expect(lab.button("Step")).toBeInViewport({ ratio: 1 });
  await expect(page.getByRole("tabpanel")).toBeInViewport({ ratio: 0.99 });
  await edge(page).press("Home");
  await page.reload();
  await expect(lab.button("Open the panel")).toBeVisible();

  await page.evaluate(() => localStorage.setItem("amqp-lab.v1.bottom-panel", "open 150 Charts"));
  await page.reload();
  await expect(page.getByRole("tabpanel", { name: "Charts" })).toHaveCSS("height", "150px");
});

for (const [width, height] of [[390, 844], [768, 1024]]) {
  test.describe(`${width} wide`, () => {
    test.use({ viewport: { width, height }, hasTouch: true });

    test("the page does not scroll, and a sheet leaves the selected node in view", async ({ lab, page }) => {
      await start(lab, "Routing");
      await expectClear(lab, "as it opens");
      const lowest = page.locator('.node[aria-label^="Consumer"]').last();
      await lowest.tap();
      await expect(inspector(page)).toBeInViewport({ ratio: 0.99 });
      await expectClear(lab, "with the sheet", lowest);
      await expect(lab.button("Delete")).toBeInViewport({ ratio: 0.99 });
      await lab.showTab("Events");
      await expectClear(lab, "with both", lowest);
      for (const name of ["Send", "Step"]) await expect(lab.button(name)).toBeInViewport({ ratio: 1 });
      expect(await page.evaluate(() => document.documentElement.scrollHeight)).toBe(height);
    });
  });
}

test.describe("a picture that is taller than a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true });

  /** Lists the hints and bars that have some of a node drawn beneath them. */
  const overNodes = (page) =>
    page.locator(".palette, .view-tools > div, .prompt, .banner, .notice").evaluateAll((all) =>
      all.flatMap((bar) => {
        const { left, top, right, bottom } = bar.getBoundingClientRect();
        for (let x = left + 1; x < right; x += 10) {
          for (let y = top + 1; y < bottom; y += 6) if (document.elementsFromPoint(x, y).some((it) => it.closest(".node"))) return [bar.className];
        }
        return [];
      }),
    );

  test("ends at the banner and the tools, and follows the sentence", async ({ lab, page }) => {
    await page.goto("./#/sandbox");
    await page.getByLabel("Import", { exact: true }).setInputFiles(fileURLToPath(new URL("../../scenarios/gallery/retry.json", import.meta.url)));
    await expect(page.locator(".banner")).toBeVisible();
    await expect(lab.node("wait-2s")).not.toBeInViewport();
    await expect.poll(() => overNodes(page)).toEqual([]);
    await lab.press("Send", "Pause");
    await lab.fast();
    await lab.stepUntil("wait-2s");
    await lab.step();
    await expectClear(lab, "where the message is", lab.node("wait-2s"));
    await expect.poll(() => overNodes(page)).toEqual([]);
  });

  test("scrolls in a pattern page's frame to the node that the sentence is about", async ({ lab, page }) => {
    await lab.openFast("pubsub");
    await page.setViewportSize({ width: 390, height: 640 });
    await lab.run("Add temporary", "Add temporary");
    await page.evaluate(() => scrollTo(0, 0));
    const last = page.locator('.node[aria-label^="Consumer"]').last();
    await expect(last).not.toBeInViewport();
    await lab.run("Send");
    await page.evaluate(() => scrollTo(0, 0));
    await expect(page.locator(".node:has(.mark)").last()).toBeInViewport({ ratio: 0.99 });
    expect(await page.locator(".frame").evaluate((frame) => frame.scrollTop)).toBeGreaterThan(0);
  });
});
