// Exporting the picture from the screens that have no Export menu.
import { readFile } from "node:fs/promises";
import { expect, test } from "./workbench.js";

/** Gives the file's name, and the words in it. */
async function exported(lab, isClean, menu = "Share") {
  await lab.press(menu);
  await lab.page.getByRole("checkbox", { name: "Without messages, counters and previews" }).setChecked(isClean);
  const button = lab.page.getByRole("button", { name: "Diagram as SVG" });
  const [download] = await Promise.all([lab.page.waitForEvent("download"), button.click()]);
  const svg = await readFile(await download.path(), "utf8");
  return [download.suggestedFilename(), [...svg.matchAll(/>([^<]*)<\/text>/g)].map((it) => it[1])];
}

test("a pattern's picture is exported as it stands, or clean of its run", async ({ lab }) => {
  await lab.open("routing");
  const [, cleanAtFirst] = await exported(lab, true);
  await lab.stepUntil("pager receives");
  const [name, words] = await exported(lab, false);
  expect(name).toBe("Routing.svg");
  expect(words).toEqual(expect.arrayContaining(["alerts", "✓ error", "1 sent"]));
  const [, clean] = await exported(lab, true);
  expect(clean).toEqual(cleanAtFirst);
  expect(clean).toEqual(expect.arrayContaining(["alerts", "error", "direct"]));
  expect(clean.filter((word) => /✓|✕|sent|ready|received/.test(word))).toEqual([]);
});

test("a lesson's picture is exported too", async ({ lab, page }) => {
  await page.goto("./#/learn/first-message");
  await expect(lab.narration).toBeVisible();
  const name = await page.locator(".node .name").first().textContent();
  expect((await exported(lab, false))[1]).toContain(name);
});

test("a rewound pattern exports the design as last edited, and stays where it was", async ({ lab, page }) => {
  await lab.openFast("work");
  await lab.run("Send", "Remove worker-2");
  const timeline = page.getByRole("slider", { name: "Timeline" });
  await timeline.fill("1");
  await expect(lab.node("worker-2")).toBeVisible();
  const [, words] = await exported(lab, true);
  expect(words).toContain("worker-1");
  expect(words).not.toContain("worker-2");
  await expect(timeline).toHaveValue("1");
});

test("the legend of colours is exported with the messages", async ({ lab, page }) => {
  await lab.open("routing");
  await page.getByText("More settings").click();
  await page.getByRole("combobox", { name: "Colour messages by" }).selectOption("Key");
  const [, words] = await exported(lab, false);
  expect(words.slice(words.indexOf("Key"))).toEqual(expect.arrayContaining(["Key", "error", "info"]));
  expect((await exported(lab, true))[1]).not.toContain("Key");
});

test("the front door's example is exported, and opens in the sandbox", async ({ lab, page }) => {
  await page.goto("./");
  expect((await exported(lab, true))[1]).toEqual(expect.arrayContaining(["shop", "refunds"]));
  await lab.press("Open in sandbox");
  await expect(lab.fileMenu).toBeVisible();
  await expect(lab.node("cashier")).toBeVisible();
});

test("an embedded run, pattern and lesson export their pictures", async ({ lab, page }) => {
  await lab.open("routing");
  await lab.press("Share");
  const run = new URL(await lab.box("Link").inputValue()).hash;
  for (const [route, menu] of [[run, "Export"], ["#/pattern/topic", "Export"], ["#/learn/first-message", "Share"]]) {
    await page.goto("about:blank");
    await page.goto(`./?embed${route}`);
    await expect(lab.narration).toBeVisible();
    const name = await page.locator(".node .name").first().textContent();
    expect((await exported(lab, false, menu))[1], route).toContain(name);
  }
});

test("the wildcard lab's trie is exported", async ({ page }) => {
  await page.goto("./#/topics");
  await page.locator("details:has(.trie) > summary").click();
  const words = await page.locator(".trie text").allTextContents();
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: "Diagram as SVG" }).click()]);
  const svg = await readFile(await download.path(), "utf8");
  expect(words.length).toBeGreaterThan(3);
  expect([...svg.matchAll(/>([^<]*)<\/text>/g)].map((it) => it[1])).toEqual(words);
});
