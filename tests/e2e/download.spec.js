// What the page downloads, and what is painted while it does.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

import { builtSite, DIST } from "./host.js";
import { expect, test } from "./workbench.js";

test("the size check weighs every file that the browser asks for", async ({ lab, page, host }) => {
  await page.goto(host.publish("/", await builtSite()));
  await lab.step();
  for (const screen of ["Wildcard lab", "Sandbox"]) {
    await page.getByRole("navigation").getByRole("link", { name: screen }).click();
    await expect(page.getByRole("heading", { name: screen, level: 1 })).toBeVisible();
  }
  const { stdout } = spawnSync(fileURLToPath(new URL("../../scripts/weigh.sh", import.meta.url)), [DIST], { encoding: "utf8" });
  const weighed = stdout.match(/\S+\.\w+$/gm);
  // A browser without a window may leave the icon alone.
  const withoutIcon = (files) => files.filter((it) => !it.endsWith("icon.svg")).sort();
  expect(withoutIcon(host.asked.map((path) => path.slice(1) || "index.html"))).toEqual(withoutIcon(weighed));
});

/** Opens the address with the wasm held back, and gives the function that lets it come. */
async function openWithoutWasm(page, host, route) {
  const release = host.holdBack(".wasm");
  await page.goto(host.publish("/", await builtSite()) + route, { waitUntil: "commit" });
  await expect(page.getByText("Loading…")).toBeVisible();
  await page.waitForFunction(() => performance.getEntriesByName("first-contentful-paint").length > 0);
  return release;
}

// On a phone the parts of the workbench are as tall as their words, so only the header can be foreseen.
for (const [device, options, parts] of [
  ["a desktop", {}, [".top", ".brand", ".stage", ".bottom-panel", ".panel"]],
  ["a phone", { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true }, [".top", ".brand"]],
]) {
  test.describe(`on ${device}`, () => {
    test.use(options);

    test("the frame is painted before the wasm arrives, and stays put", async ({ lab, page, host }) => {
      await page.addInitScript(() => localStorage.setItem("amqp-lab.v1.theme", "dark"));
      const places = () => Promise.all(parts.map(async (part) => ({ part, ...(await page.locator(part).boundingBox()) })));

      const release = await openWithoutWasm(page, host, "");
      await expect(page.locator("body")).toHaveCSS("background-color", "rgb(20, 22, 26)");
      await expect(page.getByRole("button")).toHaveCount(0);
      const before = await places();
      release();
      await expect(lab.narration).toBeVisible();
      expect(await places()).toEqual(before);
    });
  });
}

test("a screen that is not a pattern's gets the header alone", async ({ page, host }) => {
  await openWithoutWasm(page, host, "#/learn");
  await expect(page.getByRole("banner")).toHaveText("AMQP Lab");
  await expect(page.locator(".panel")).toBeHidden();
});

test("the bar shows how much of the wasm has come", async ({ lab, page, host }) => {
  const site = await builtSite();
  const [, wasm] = [...site].find(([path]) => path.endsWith("web_bg.wasm"));
  const half = Math.floor(wasm.length / 2);
  const release = host.holdBack(".wasm", half);
  await page.goto(host.publish("/", site), { waitUntil: "commit" });
  const bar = page.getByRole("progressbar", { name: "Loading" });
  await expect(bar).toHaveJSProperty("value", half);
  await expect(bar).toHaveJSProperty("max", wasm.length);
  release();
  await expect(lab.narration).toBeVisible();
});
