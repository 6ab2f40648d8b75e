// Exporting the picture from the screens that have no Export menu.
import { readFile } from "node:fs/promises";
import { expect, test } from "./workbench.js";

/** Gives the file's name, and the words in it. */
async function exported(lab, isClean) {
  await lab.press("Share");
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
