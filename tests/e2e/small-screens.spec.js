// Phones, tablets, and a desktop at 200% zoom. Touches are real ones, so the browser scrolls as it would.
import { readFile } from "node:fs/promises";
import { expect, test } from "./workbench.js";

const PHONE = { width: 390, height: 844 };
const SIZES = [[390, 844], [844, 390], [932, 430], [820, 1180], [1180, 820], [720, 450], [640, 360]];
const PATTERNS = ["simple", "work", "pubsub", "routing", "topic", "rpc"];

test.use({ viewport: PHONE, hasTouch: true });

/** Puts a finger on each of the first points, and moves it to its second. */
async function swipe(page, from, to) {
  const browser = await page.context().newCDPSession(page);
  const touch = (type, points) =>
    browser.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
  await touch("touchStart", from);
  // The last moves go nowhere, so that nothing is flung.
  for (const share of [0.2, 0.4, 0.6, 0.8, 1, 1, 1]) {
    await touch("touchMove", from.map(([x, y], at) => [x + (to[at][0] - x) * share, y + (to[at][1] - y) * share]));
  }
  await touch("touchEnd", []);
}

async function fitsEverySize(page, screen) {
  for (const [width, height] of SIZES) {
    await page.setViewportSize({ width, height });
    const tooWide = () =>
      [...document.querySelectorAll("html, main, dialog, [popover], .sections, .tab-panel")]
        .filter((box) => box.scrollWidth > box.clientWidth + 1)
        .map((box) => box.className || box.tagName);
    await expect.poll(() => page.evaluate(tooWide), `${screen} at ${width}×${height}`).toEqual([]);
  }
  await page.setViewportSize(PHONE);
  const awkward = (controls) =>
    controls
      .filter((it) => {
        const { width, height } = (it.closest("label:has([type=checkbox], [type=radio])") ?? it).getBoundingClientRect();
        const makesSafariZoom = it.matches("select, [type=text]") && parseFloat(getComputedStyle(it).fontSize) < 16;
        return width > 0 && (Math.min(width, height) < 24 || makesSafariZoom);
      })
      .map((it) => it.outerHTML);
  expect(await page.locator("button:not(.term), input, select, summary").evaluateAll(awkward), screen).toEqual([]);
}

test("no page scrolls sideways, or has a control too small for a finger", async ({ page }) => {
  const link = (await readFile(new URL("../fixtures/run-link-v1.txt", import.meta.url), "utf8")).trim();
  const screens = [
    ...PATTERNS.map((pattern) => [`#/pattern/${pattern}`, ".frame"]),
    ["#/topics", ".lab"],
    ["#/learn", ".chapters"],
    ["#/glossary", ".glossary"],
    ["#/learn/direct", ".recording"],
    ["#/learn/dead-letters", ".palette"],
    [`?embed#/s/${link}`, ".embedded"],
  ];
  for (const [address, landmark] of screens) {
    await page.goto(`./${address}`);
    await expect(page.locator(landmark)).toBeVisible();
    await fitsEverySize(page, address);
  }
});

test("nor does any part of the sandbox", async ({ lab, page }) => {
  await page.goto("./#/sandbox");
  await lab.press("Gallery");
  await fitsEverySize(page, "Gallery");
  await lab.press("Retry with back-off");
  await lab.node("jobs").tap();
  await lab.step();
  for (const tab of await page.getByRole("tab").all()) {
    await tab.tap();
    await fitsEverySize(page, await tab.textContent());
  }
});

test("a phone shows a pattern's whole picture, legibly, with the transport, the sentence and Send", async ({ lab, page }) => {
  for (const pattern of PATTERNS) {
    await lab.open(pattern);
    const tab = page.locator(`main nav a[href$="${pattern}"][aria-current]`);
    await expect(tab).toBeInViewport({ ratio: 0.99 });
    const picture = page.getByRole("group", { name: "Diagram" });
    for (const part of [picture, lab.button("Step"), lab.narration, lab.button("Send")]) {
      await expect(part).toBeInViewport({ ratio: 0.99 });
    }
    expect(await picture.evaluate((it) => it.getScreenCTM().a), pattern).toBeGreaterThan(0.7);
    // The next page has to open at its top.
    await lab.button("Events").scrollIntoViewIfNeeded();
  }
});

for (const [address, name] of [["pattern/topic", "animals"], ["learn/direct", "logs"]]) {
  test(`on ${address} two fingers zoom the picture, and one pans it or scrolls the page`, async ({ lab, page }) => {
    await page.goto(`./#/${address}`);
    const [body, scrolled] = [lab.node(name).locator(".body"), () => page.evaluate(() => scrollY)];
    const [x, y] = await lab.middle(body);
    await swipe(page, [[x, y]], [[x, y - 80]]);
    await expect.poll(scrolled).toBeGreaterThan(40);
    await page.reload();
    await expect(body).toBeVisible();

    await page.evaluate(() => scrollTo(0, 0));
    const { width } = await body.boundingBox();
    await swipe(page, [[x - 30, y], [x + 30, y]], [[x - 60, y], [x + 60, y]]);
    await expect.poll(async () => (await body.boundingBox()).width / width).toBeCloseTo(2, 1);
    const [zoomedX, zoomedY] = await lab.middle(body);
    expect(Math.hypot(zoomedX - x, zoomedY - y)).toBeLessThan(4);

    await swipe(page, [[x + 150, y + 100]], [[x + 150, y + 40]]);
    await expect.poll(async () => (await lab.middle(body))[1]).toBeLessThan(y - 30);
    expect(await scrolled()).toBe(0);
  });
}

// A touch's events all go to the element that it began on.
test("a node that fills and empties stays the same element under a finger", async ({ lab, page }) => {
  await lab.openFast("simple");
  const bodies = await page.locator(".node .body").elementHandles();
  expect(bodies).toHaveLength(4);
  await lab.run("Send");
  for (const body of bodies) expect(await body.evaluate((it) => it.isConnected)).toBe(true);
});

test("a topology is built, run, rearranged and cut down by touch", async ({ lab, page }) => {
  await page.goto("./#/sandbox");
  for (const kind of ["producer", "exchange", "queue", "consumer"]) await page.locator(`.add.${kind}`).tap();
  const middle = (name, part = ".body") => lab.middle(lab.node(name).locator(part));
  const tap = async (name) => page.touchscreen.tap(...(await middle(name)));
  await swipe(page, [await middle("producer-1", ".dot")], [await middle("exchange-1")]);
  await swipe(page, [await middle("exchange-1", ".dot")], [await middle("queue-1")]);
  await tap("queue-1");
  await lab.button("Connect to…").tap();
  await tap("consumer-1");
  await expect(page.locator("input:focus"), "no keyboard comes up unasked").toHaveCount(0);
  await lab.fast();
  await lab.button("Send").tap();
  await lab.shows("Consumer consumer-1: 1 received");

  const [x, y] = await middle("consumer-1");
  await swipe(page, [[x, y]], [[x, y - 70]]);
  expect((await middle("consumer-1"))[1]).toBeCloseTo(y - 70, -1);
  expect(await page.evaluate(() => scrollY)).toBe(0);

  await page.getByRole("checkbox", { name: "Select several" }).tap();
  await tap("queue-1");
  await page.getByRole("group", { name: "Selection" }).getByRole("button", { name: "Delete" }).tap();
  await expect(page.locator(".node")).toHaveCount(2);
});

test("a new page opens at its top, and a failed check leads to its reasons", async ({ lab, page }) => {
  await page.goto("./#/learn/first-topology");
  await lab.press("Check", "Why ↓");
  await expect(page.locator(".trials .mistake")).toBeInViewport();
  await page.goto("./#/pattern/rpc");
  await expect(page.getByRole("main").getByRole("link", { name: "RPC" })).toBeInViewport();
});
