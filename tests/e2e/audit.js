// Runs axe-core, with all its default rules, in both themes, sizes and languages.
import { expect } from "@playwright/test";
import axe from "axe-core";

const WIDE = { width: 1440, height: 900 };
const PHONE = { width: 390, height: 844 };
/** Each theme meets each size and each language. The last is the one that the tours are walked in. */
const LOOKS = [
  ["dark", PHONE, "en"],
  ["light", PHONE, "zh-CN"],
  ["dark", WIDE, "zh-CN"],
  ["light", WIDE, "en"],
];

async function violations(language) {
  // The button may be hidden, or behind a dialog.
  const buttons = [...document.querySelectorAll(".top button")];
  buttons.find((it) => it.textContent === (language === "en" ? "English" : "中文"))?.click();
  await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
  const found = await globalThis.axe.run({ resultTypes: ["violations"], preload: false });
  return found.violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`));
}

export async function audit(page, state) {
  if (!(await page.evaluate(() => "axe" in globalThis))) await page.evaluate(axe.source);
  for (const [colorScheme, size, language] of LOOKS) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(size);
    expect.soft(await page.evaluate(violations, language), `${state}: ${colorScheme}, ${size.width}, ${language}`).toEqual([]);
  }
}
