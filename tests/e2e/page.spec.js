// What all pages share: routes, languages, themes, mistakes and failures.
import { test as bare } from "@playwright/test";

import { expect, test } from "./workbench.js";

test("a page is found again as it was left", async ({ lab, page }) => {
  const elsewhere = [];
  page.on("request", (request) => request.url().startsWith("http://127.0.0.1") || elsewhere.push(request.url()));
  await lab.open("simple");
  await lab.step();
  await page.getByRole("link", { name: "Wildcards" }).click();
  await expect(page).toHaveTitle("Wildcard lab · AMQP Lab");
  await page.goBack();
  await lab.shows("Producer sender: 1 sent");
  await page.goto("./#/pattern/nope");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("There is no page at this address");
  expect(elsewhere).toEqual([]);
});

test("the language changes in place, and is remembered unless the address says otherwise", async ({ lab, page }) => {
  await lab.open("simple");
  await lab.step();
  await lab.press("中文");
  await expect(page.getByRole("status")).toHaveText("sender 把消息 1 发布到默认交换机，路由键是 hello。");
  await page.reload();
  await expect(page.locator("html")).toHaveAttribute("lang", "zh-CN");
  await page.goto("./?lang=en#/pattern/work");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Work queue");
});

test.describe("in a Chinese browser that prefers dark and blocks storage", () => {
  test.use({ locale: "zh-TW", colorScheme: "dark" });

  test("the page follows it, and both can still be changed", async ({ lab, page }) => {
    await page.addInitScript(() => Object.defineProperty(window, "localStorage", { get: () => window.missing.storage }));
    await page.goto("./");
    await expect(page.locator("body")).toHaveCSS("background-color", "rgb(20, 22, 26)");
    await lab.press("使用浅色主题", "English");
    await expect(page.locator("body")).toHaveCSS("background-color", "rgb(246, 246, 244)");
    await expect(lab.narration).toBeVisible();
  });
});

test("the theme is remembered", async ({ lab, page }) => {
  await lab.open("simple");
  await lab.press("Use the dark theme");
  await page.reload();
  await expect(lab.button("Use the light theme")).toBeVisible();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(20, 22, 26)");
});

test("preferences stored as version 1 still apply", async ({ lab, page }) => {
  await page.addInitScript(() => Object.assign(localStorage, { "amqp-lab.v1.language": "zh-CN", "amqp-lab.v1.theme": "dark" }));
  await page.goto("./");
  await expect(lab.button("使用浅色主题")).toBeVisible();
});

test("a mistake gets a message beside its field, and loses nothing", async ({ lab, page }) => {
  const long = "键".repeat(86);
  for (const [pattern, field, text, message] of [
    ["work", "Prefetch of worker-1", "-1", "Prefetch is a whole number from 0"],
    ["work", "Seconds a job of worker-2", "soon", "Enter a number of seconds"],
    ["routing", "Routing key", long, "This is 258 bytes long, and AMQP allows 255."],
    ["routing", "Binding key 2 of journal", "error", "journal is already bound with error."],
    ["topic", "Binding key 1 of orange-things", long, "This is 258 bytes long"],
  ]) {
    await lab.open(pattern);
    await lab.enter(field, text);
    await lab.box(field).blur();
    await expect(page.getByRole("alert").filter({ hasText: message })).toBeVisible();
    await expect(lab.box(field)).toHaveValue(text);
    await expect(page.getByRole("slider", { name: "Timeline" })).toHaveAttribute("max", "0");
  }
});

test("markup in a key stays text", async ({ lab, page }) => {
  const markup = "<img src=x>{a}`b`";
  await lab.openFast("routing");
  await lab.enter("Binding key 1 of alerts", markup);
  await lab.send(markup);
  await lab.unfoldEvents();
  await expect(lab.log).toContainText(`1 of its 4 bindings matches ${markup}.`);
  await expect(page.locator("img")).toHaveCount(0);
});

for (const file of ["*.wasm", "start.js"]) {
  bare(`the page says so if ${file} does not load`, async ({ page }) => {
    await page.route(`**/${file}`, (route) => route.abort());
    await page.goto("./");
    await expect(page.getByRole("heading", { name: "AMQP Lab could not load" })).toBeVisible();
  });
}

bare("the page says so if the wasm panics", async ({ page }) => {
  await page.goto("./#/pattern/simple");
  await expect(page.getByRole("status")).toBeVisible();
  // Drawing a moving message cannot fail in a working browser, so it panics in this one.
  await page.evaluate(() => (document.createElementNS = () => window.missing.element));
  await page.getByRole("button", { name: "Send" }).click();
  await expect(page.getByRole("heading", { name: "AMQP Lab has crashed" })).toBeVisible();
  await expect(page.getByRole("alert")).toContainText("panicked");
});

test("the colours of messages and the drawing of connections are remembered", async ({ lab, page }) => {
  const legend = page.getByRole("list", { name: "Colours of messages" });
  const connections = page.getByRole("img", { name: /^Connection / });
  await lab.open("routing");
  await page.getByText("More settings").click();
  await page.getByRole("combobox", { name: "Colour messages by" }).selectOption("Key");
  await page.reload();
  await expect(legend).toContainText("error");
  await lab.press("Open in sandbox", "Broker");
  await page.getByRole("checkbox", { name: "Draw connections and channels" }).check();
  await expect.poll(() => lab.stored()).toContain("alerts");
  await page.reload();
  await expect(legend).toContainText("error");
  await expect(connections.first()).toBeVisible();
  expect(await page.evaluate(() => ({ ...localStorage }))).toMatchObject({ "amqp-lab.v1.colour-by": "key", "amqp-lab.v1.connections": "on" });
});
