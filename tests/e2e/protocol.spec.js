import { expect, test } from "./workbench.js";

const login = { connection: "app" };
const scenario = {
  version: 1,
  queues: [{ name: "q" }],
  producers: [
    { name: "p", login, samples: [{ routing_key: "q", body: "hi" }] },
    { name: "typo", login, exchange: "missing", rate: { every_ms: 5000, batches: 1 } },
  ],
  consumers: [{ name: "c", queues: ["q"] }],
};

test.beforeEach(async ({ page, lab }) => {
  await page.goto("./#/sandbox");
  const file = { name: "shared.json", mimeType: "application/json", buffer: Buffer.from(JSON.stringify(scenario)) };
  await page.getByLabel("Import").setInputFiles(file);
  await lab.shows("Producer p: 0 sent");
});

test("the diagram follows the timeline, and a publish opens into its bytes", async ({ page, lab }) => {
  await page.getByRole("tab", { name: "Protocol" }).click();
  const methods = page.getByRole("list", { name: "AMQP methods" });
  await expect(methods.getByRole("button", { name: /^connection\.start:/ })).toHaveCount(3);
  await page.getByRole("combobox", { name: "Show the methods of" }).selectOption("Connection app");
  await expect(methods.getByRole("button", { name: /^connection\.start:/ })).toHaveCount(1);

  await lab.press("Send");
  await page.getByRole("slider", { name: "Timeline" }).fill("0");
  await lab.step();
  const publish = methods.getByRole("button", { name: /^basic\.publish: From p to the broker/ });
  await expect(methods.locator("[aria-current]")).toContainText("on its way");

  await publish.press("Enter");
  const frames = page.getByRole("dialog", { name: "basic.publish" });
  await expect(frames.getByRole("table")).toHaveCount(3);
  await expect(frames.getByRole("row", { name: /routing_key/ })).toContainText("01 71");
  await expect(frames.getByRole("table", { name: /Body frame/ })).toContainText("68 69");
  await frames.getByRole("heading").click();
  await page.keyboard.press("r");
  await page.keyboard.press("Escape");
  await expect(publish).toBeFocused();
  // The browser reports that a dialog has closed a frame after it has moved the focus.
  await expect(page.locator(".sequence dialog")).toHaveCount(0);
  await page.keyboard.press("ArrowUp");
  await expect(methods.getByRole("button", { name: /^channel\.open-ok/ }).last()).toBeFocused();
  await page.keyboard.press("Enter");
  await page.getByRole("dialog", { name: "channel.open-ok" }).getByRole("button", { name: "Close" }).click();

  await lab.press("Back");
  await expect(publish).toHaveCount(0);
});

test("a client joins a connection, and an error closes one channel of it", async ({ page, lab }) => {
  await page.getByRole("tab", { name: "Tables" }).click();
  await page.getByRole("radio", { name: "Connections" }).check();
  const names = page.getByRole("rowheader");
  await expect(names).toHaveText(["app", "c"]);
  await page.getByRole("combobox", { name: "Client to move" }).selectOption("c");
  await page.getByRole("combobox", { name: "Connection of c" }).selectOption("connection app");
  await expect(names).toHaveText(["app"]);

  await lab.stepUntil("typo publishes");
  await expect(page.getByRole("row", { name: /^app/ })).toContainText("ch 2 basic.publish");
  await lab.step();
  await page.getByRole("radio", { name: "Channels" }).check();
  await expect(names).toHaveText(["app (1)", "app (2)", "app (3)"]);
  await expect(page.getByRole("row").filter({ hasText: "Closed" })).toHaveText([/typo.*404 NOT_FOUND/]);
});
