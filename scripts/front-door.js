// Copies the front door's example from the running page: into index.html, as the still pictures that wait
// for the wasm, and into docs/preview.png, the picture for links.
// Usage: node scripts/front-door.js, after a build. Then build again.
import { readFile, writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";

import { chromium } from "@playwright/test";

import { launchOptions } from "../tests/e2e/chromium.js";
import { builtSite, Host } from "../tests/e2e/host.js";

const PAGE = new URL("../index.html", import.meta.url);
const PREVIEW = fileURLToPath(new URL("../docs/preview.png", import.meta.url));
const STILLS = /(<!-- scripts\/front-door\.js .*-->\n)[^]*?( *)(<!-- The still pictures end)/;
/** The shape that Open Graph asks for. */
const PREVIEW_SIZE = { width: 1200, height: 630 };
const PHONE = { width: 390, height: 844 };

/** Runs in the page. Makes one picture of both languages, without what only a live one needs. */
function merge([className, ...markups]) {
  const [english, chinese] = markups.map((markup) => {
    const picture = document.createRange().createContextualFragment(markup.replace(/ style="[^"]*"/g, "")).firstChild;
    picture.querySelectorAll("title, g:empty, .afar").forEach((it) => it.remove());
    for (const part of [picture, ...picture.querySelectorAll("*")]) {
      part.getAttributeNames().filter((name) => /^(aria-|data-|role|tabindex|id)/.test(name)).forEach((name) => part.removeAttribute(name));
    }
    return picture;
  });
  const join = (one, other) => {
    if (one.isEqualNode(other)) return;
    if (one.children.length > 0 && one.children.length === other.children.length && one.cloneNode().isEqualNode(other.cloneNode())) {
      const others = [...other.children];
      return [...one.children].forEach((child, index) => join(child, others[index]));
    }
    one.setAttribute("lang", "en");
    other.setAttribute("lang", "zh-CN");
    one.after(other);
  };
  join(english, chinese);
  english.classList.add(className);
  return new XMLSerializer().serializeToString(english).replace(/ xmlns="[^"]*"/, "");
}

const host = await new Host().start();
const address = host.publish("/", await builtSite());
const browser = await chromium.launch(launchOptions);
// With reduced motion the example waits at its start.
const page = await browser.newPage({ serviceWorkers: "block", reducedMotion: "reduce" });
const picture = page.locator("#example .frame .picture");

const stills = [];
for (const [className, size] of [["wide", PREVIEW_SIZE], ["upright", PHONE]]) {
  await page.setViewportSize(size);
  const markups = [];
  for (const language of ["en", "zh"]) {
    await page.goto(`${address}?lang=${language}`);
    markups.push(await picture.evaluate((it) => it.outerHTML));
  }
  stills.push(await page.evaluate(merge, [className, ...markups]));
}
const fill = (_, start, indent, end) => start + stills.map((still) => `${indent}${still}\n`).join("") + indent + end;
await writeFile(PAGE, (await readFile(PAGE, "utf8")).replace(STILLS, fill));

await page.setViewportSize(PREVIEW_SIZE);
await page.goto(`${address}?lang=en`);
for (let step = 1; step <= 2; step++) {
  await page.getByRole("button", { name: "Step", exact: true }).dispatchEvent("click");
  await page.waitForTimeout(500);
}
// Without the top bar there is room for the sentence under the picture.
await page.getByRole("banner").evaluate((bar) => (bar.style.display = "none"));
await page.locator("body").evaluate((body) => (body.style.display = "block"));
await page.screenshot({ path: PREVIEW });

await browser.close();
await host.stop();
