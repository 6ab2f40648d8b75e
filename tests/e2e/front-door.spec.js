// The first screen, and the bar across the top.
import { countWakeups } from "./wakeups.js";
import { expect, test } from "./workbench.js";

const entry = (page, name) => page.getByRole("banner").getByRole("link", { name, exact: true });

test("the example plays once by itself, then sleeps, and then takes the visitor's keys", async ({ lab, page }) => {
  await page.addInitScript(countWakeups);
  await page.goto("./");
  test.slow();
  await lab.shows("Producer shop: 1 sent", "Consumer packer: 1 received", "Consumer analyst: 1 received", "Consumer cashier: 0 received");
  await lab.rest();
  await expect.poll(() => page.evaluate(() => window.wakeups.waiting.size + document.getAnimations().length)).toBe(0);

  await entry(page, "Wildcards").click();
  await entry(page, "AMQP Lab").click();
  await lab.shows("Producer shop: 1 sent");
  await lab.press("order.us.paid");
  await lab.shows("Consumer packer: 2 received");
  await lab.enter("Routing key", "my.refund");
  await lab.shows("Consumer cashier: 1 received", "Consumer analyst: 1 received");
});

test("with reduced motion it waits to be asked", async ({ lab, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.goto("./");
  await lab.rest();
  await lab.shows("Producer shop: 0 sent");
  await lab.enter("Routing key", "x".repeat(256));
  await expect(page.getByRole("alert")).toContainText("This is 256 bytes long");
  await lab.press("中文");
  await expect(page).toHaveTitle("看 RabbitMQ 如何传递一条消息 · AMQP Lab");
  await expect(page.getByRole("link", { name: "开始学习" })).toBeVisible();
});

test("each card leads to its screen, and Patterns to the one last seen", async ({ page }) => {
  await page.goto("./");
  for (const [card, title = card] of [
    ["Simple"], ["Work queue"], ["Publish/Subscribe"], ["Routing"], ["Topic"], ["RPC"],
    ["Start the course", "Course"], ["Open the wildcard lab", "Wildcard lab"], ["Open the sandbox", "Sandbox"],
    ["See how", "Watch your own program"],
  ]) {
    await page.getByRole("main").getByRole("link", { name: card, exact: true }).click();
    await expect(page).toHaveTitle(`${title} · AMQP Lab`);
    await expect(page.getByRole("main")).toHaveCount(1);
    await page.goBack();
    await expect(page).toHaveTitle(/^See how/);
  }
  await entry(page, "Patterns").click();
  await expect(page).toHaveTitle("RPC · AMQP Lab");
  await expect(page.getByRole("banner").locator("[aria-current]")).toHaveAccessibleName("Patterns");
});

test.describe("on a small phone", () => {
  test.use({ viewport: { width: 320, height: 640 }, hasTouch: true });

  test("all of the top bar is in view on every screen", async ({ lab, page }) => {
    for (const route of ["", "pattern/topic", "sandbox"]) {
      await page.goto(`./#/${route}`);
      await expect(lab.narration).toBeVisible();
      for (const name of ["Patterns", "Wildcards", "Course", "Sandbox"]) await expect(entry(page, name)).toBeInViewport({ ratio: 1 });
      for (const button of await page.getByRole("banner").getByRole("button").all()) await expect(button).toBeInViewport({ ratio: 1 });
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
    }
  });
});

for (const viewport of [{ width: 1280, height: 720 }, { width: 390, height: 844 }]) {
  test(`at ${viewport.width} pixels each shape says what it is`, async ({ lab, page }) => {
    await page.setViewportSize(viewport);
    await page.goto("./");
    for (const [name, role] of [["shop", "PRODUCER"], ["orders", "EXCHANGE"], ["refunds", "QUEUE"], ["cashier", "CONSUMER"]]) {
      await expect(lab.node(name).getByText(role, { exact: true })).toBeVisible();
    }
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(viewport.width);
  });
}

test("on a phone the sentence and Play are in view from the start", async ({ lab, page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.goto("./");
  await expect(lab.narration).toBeInViewport({ ratio: 1 });
  await expect(lab.button("Play")).toBeInViewport({ ratio: 1 });
});
