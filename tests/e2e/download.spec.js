// What the page downloads, and what is painted while it does.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

import { builtSite, DIST } from "./host.js";
import { expect, test } from "./workbench.js";

test("the size check weighs every file that the browser asks for", async ({ lab, page, host }) => {
  await page.goto(host.publish("/", await builtSite()));
  await expect(lab.narration).toBeVisible();
  for (const [link, screen] of [["Patterns", "Simple"], ["Wildcards", "Wildcard lab"], ["Sandbox", "Sandbox"]]) {
    await page.getByRole("banner").getByRole("link", { name: link }).click();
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
  await expect(page.getByRole("progressbar")).toBeVisible();
  await page.waitForFunction(() => performance.getEntriesByName("first-contentful-paint").length > 0);
  return release;
}

for (const [device, options, heading] of [
  ["a desktop", {}, "See how RabbitMQ moves a message"],
  ["a Chinese phone", { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true, locale: "zh-CN" }, "看 RabbitMQ 如何传递一条消息"],
]) {
  test.describe(`on ${device}`, () => {
    test.use({ ...options, reducedMotion: "reduce" });

    test("the front door is painted before the wasm arrives, and stays put", async ({ page, host }) => {
      await page.addInitScript(() => localStorage.setItem("amqp-lab.v1.theme", "dark"));
      const parts = page.locator(".top, .top nav a, h1, #example, .ways-in, .picture :is(.body, text)").filter({ visible: true });
      const places = () =>
        parts.evaluateAll((all) =>
          all.map((part) => {
            const { x, y, width, height } = part.getBoundingClientRect();
            return [part.closest("svg") ? part.textContent : part.localName, ...[x, y, width, height].map(Math.round)].join(" ");
          }),
        );

      const release = await openWithoutWasm(page, host, "");
      await expect(page.getByRole("heading", { level: 1 })).toHaveAccessibleName(heading);
      await expect(page.locator("body")).toHaveCSS("background-color", "rgb(20, 22, 26)");
      await expect(page.getByRole("button")).toHaveCount(0);
      const before = await places();
      release();
      await expect(page.getByRole("status")).toBeVisible();
      expect(await places(), "if the picture has changed, run: node scripts/front-door.js").toEqual(before);
    });
  });
}

test("another screen shows progress and not the front door, and links work without the wasm", async ({ page, host }) => {
  const release = await openWithoutWasm(page, host, "#/learn");
  await expect(page.getByRole("progressbar", { name: "Loading" })).toBeVisible();
  await expect(page.locator("#front-door")).toHaveCount(0);
  await page.getByRole("link", { name: "AMQP Lab" }).click();
  await page.getByRole("link", { name: "Work queue" }).click();
  await expect(page.getByRole("progressbar", { name: "Loading" })).toBeVisible();
  release();
  await expect(page).toHaveTitle("Work queue · AMQP Lab");
});

test("the bar shows how much of the wasm has come", async ({ lab, page, host }) => {
  const site = await builtSite();
  const [, wasm] = [...site].find(([path]) => path.endsWith("web_bg.wasm"));
  const half = Math.floor(wasm.length / 2);
  const release = host.holdBack(".wasm", half);
  await page.goto(host.publish("/", site), { waitUntil: "commit" });
  const bar = page.getByRole("progressbar", { name: "Starting the simulator" });
  await expect(bar).toHaveJSProperty("value", half);
  await expect(bar).toHaveJSProperty("max", wasm.length);
  release();
  await expect(lab.narration).toBeVisible();
});
