// Drawing in the sandbox, by pointer and by keyboard.
import { expect, test } from "./workbench.js";

test.beforeEach(async ({ lab }) => {
  await lab.page.goto("./#/sandbox");
  await lab.fast();
});

async function add(lab, kind, name) {
  await lab.press(`Add ${kind}`);
  await lab.enter("New name", name);
  await expect(lab.node(name)).toBeFocused();
}

async function expectTopicRouting(lab) {
  await lab.send("eu.order.paid");
  await lab.send("us.order.paid");
  await lab.shows("Producer shop: 2 sent", "Exchange events: topic", "Consumer clerk: 1 received");
}

test("the broker is drawn only once the starters have gone", async ({ lab, page }) => {
  const [words, broker] = ["How would you like to start?", "RabbitMQ broker"].map((it) => page.getByText(it));
  await expect(words).toBeVisible();
  await expect(broker).toBeHidden();
  await add(lab, "queue", "orders");
  await expect(words).toBeHidden();
  await expect(broker).toBeVisible();
});

test("a topic topology is built from nothing by pointer", async ({ lab, page }) => {
  await add(lab, "producer", "shop");
  await add(lab, "exchange", "events");
  await page.getByRole("combobox", { name: "Type", exact: true }).selectOption("topic");
  await add(lab, "queue", "europe");
  await add(lab, "consumer", "clerk");
  await lab.link("shop", "events");
  await lab.link("events", "europe");
  await expect(lab.box("New key")).toBeFocused();
  await lab.enter("New key", "eu.#");
  await lab.link("europe", "clerk");
  await expectTopicRouting(lab);

  await lab.link("events", "clerk");
  await expect(page.getByRole("alert").filter({ hasText: "An exchange stores nothing" })).toBeVisible();
});

test("a topic topology is built from nothing by keyboard", async ({ lab, page }) => {
  const { keyboard } = page;
  async function tabTo(target, key = "Tab") {
    for (let presses = 0; presses < 80; presses++) {
      if (await target.evaluate((element) => element === document.activeElement)) return;
      await keyboard.press(key);
    }
    throw new Error(`${key} never came to ${target}`);
  }
  async function type(text) {
    await keyboard.type(text);
    await keyboard.press("Enter");
  }
  async function link(from, to) {
    await tabTo(lab.node(from), "Shift+Tab");
    await keyboard.press("c");
    await tabTo(lab.node(to));
    await keyboard.press("Enter");
  }

  for (const [kind, name] of [["producer", "shop"], ["exchange", "events"], ["queue", "europe"], ["consumer", "clerk"]]) {
    await tabTo(lab.button(`Add ${kind}`));
    await keyboard.press("Enter");
    await expect(lab.box("New name")).toBeFocused();
    await type(name);
    await expect(lab.node(name)).toBeFocused();
    if (kind === "exchange") {
      await tabTo(page.getByRole("combobox", { name: "Type", exact: true }));
      await keyboard.press("t");
      await keyboard.press("Escape");
      await expect(lab.node(name)).toBeFocused();
    }
  }
  await link("europe", "clerk");
  await link("shop", "events");
  await link("events", "europe");
  await expect(lab.box("New key")).toBeFocused();
  await type("eu.#");
  await expectTopicRouting(lab);
});

test("a retry loop brings a rejected message back after its wait", async ({ lab, page }) => {
  await add(lab, "producer", "shop");
  await add(lab, "queue", "jobs");
  await add(lab, "queue", "wait");
  await page.getByText("All arguments").click();
  await page.getByRole("combobox", { name: "Argument name", exact: true }).fill("x-message-ttl");
  await expect(lab.box("New value")).toBeVisible();
  await page.keyboard.press("Enter");
  await expect(lab.box("New value")).toBeFocused();
  await lab.enter("New value", "3000");
  await add(lab, "consumer", "worker");
  await page.getByRole("combobox", { name: "Answer", exact: true }).selectOption("Wait for me");
  for (const [from, to] of [["shop", "jobs"], ["jobs", "worker"], ["jobs", "wait"], ["wait", "jobs"]]) await lab.link(from, to);

  await lab.run("Send");
  await lab.run("Reject");
  await lab.showTab("Events");
  await expect(lab.log).toContainText("expire");
  await lab.shows("Consumer worker: 2 received");
  await lab.run("Ack");
  await lab.shows("Queue jobs: 0 ready, 0 unacked", "Queue wait: 0 ready, 0 unacked");
});

test("nodes are moved, copied, found and deleted, and Undo takes it all back", async ({ lab, page }) => {
  await add(lab, "queue", "jobs");
  await lab.press("Close the inspector", "Fit");
  const [x, y] = await lab.middle(lab.node("jobs"));
  await lab.drag([x, y], [x - 200, y + 60]);
  expect((await lab.middle(lab.node("jobs")))[0]).toBeLessThan(x - 190);
  await page.keyboard.press("Control+d");
  await page.keyboard.press("Control+a");
  await page.keyboard.press("Delete");
  await expect(page.locator(".node")).toHaveCount(0);

  await lab.press("Undo");
  await page.getByRole("combobox", { name: "Find by name" }).fill("S-1");
  await page.keyboard.press("Enter");
  await expect(lab.node("jobs-1")).toBeFocused();
  await lab.press("Undo", "Undo", "Fit");
  await expect(page.locator(".node")).toHaveCount(1);
  expect((await lab.middle(lab.node("jobs")))[0]).toBeCloseTo(x, -1);
});
