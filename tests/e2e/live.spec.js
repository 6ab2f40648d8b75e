// `#/live`, with the real command and a real client.
import { once } from "node:events";
import { readFile } from "node:fs/promises";

import { audit } from "./audit.js";
import { test } from "./broker.js";
import { awake, countWakeups } from "./wakeups.js";
import { expect } from "./workbench.js";

const state = (page) => page.getByRole("group", { name: "Connection to the broker" });
const slider = (page) => page.getByRole("slider", { name: "Timeline" });

async function watch(lab, broker) {
  await lab.page.goto(broker.page);
  await expect(state(lab.page)).toHaveText("Live");
  await lab.fast();
}

/** Starts a worker on the queue `jobs`, and a program that sends to it. */
async function startPrograms(broker) {
  const [worker, sender, bodies] = [await broker.connect("worker"), await broker.connect("sender"), []];
  await worker.assertQueue("jobs");
  await worker.consume("jobs", (message) => {
    bodies.push(message.content.toString());
    worker.ack(message);
  });
  return { worker, bodies, send: (body) => sender.sendToQueue("jobs", Buffer.from(body)) };
}

test("a program's messages are shown, and it goes on while the page is rewound", async ({ lab, page, broker }) => {
  await watch(lab, broker);
  await expect(page.getByRole("heading", { name: "Waiting for your program" })).toBeVisible();
  await expect(page.getByRole("group", { name: "A program to try" })).toContainText(broker.address);

  const { send, bodies } = await startPrograms(broker);
  send("first");
  await lab.shows("Producer sender: 1 sent", "Consumer worker: 1 received", "Queue jobs: 0 ready, 0 unacked");
  await expect(lab.button("Back to live")).toBeDisabled();

  await lab.press("Back");
  await lab.shows("Queue jobs: 0 ready, 1 unacked");
  const [step, end] = [await slider(page).inputValue(), await slider(page).getAttribute("max")];
  send("second");
  await expect.poll(() => bodies).toEqual(["first", "second"]);
  await expect(slider(page)).not.toHaveAttribute("max", end);
  await expect(slider(page)).toHaveValue(step);
  await expect(state(page)).toContainText("Not live");
  await lab.shows("Consumer worker: 1 received");

  await lab.press("Back to live");
  await lab.shows("Producer sender: 2 sent", "Consumer worker: 2 received");
  await expect(state(page)).toHaveText("Live");
});

test("a page that is closed and opened again has all that happened", async ({ lab, page, broker }) => {
  await watch(lab, broker);
  const { send, bodies } = await startPrograms(broker);
  await page.goto("about:blank");
  ["one", "two", "three"].forEach(send);
  await expect.poll(() => bodies).toHaveLength(3);

  await page.goto(broker.page);
  await lab.shows("Consumer worker: 3 received");
  await lab.press("Reset");
  await expect(page.locator(".node")).toHaveCount(0);
  await expect(page.getByText("Only the view went back.")).toBeVisible();
  await lab.press("Back to live");
  await lab.shows("Consumer worker: 3 received");

  await lab.press("Export");
  const [picture] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: "Diagram as SVG" }).click()]);
  expect(await readFile(await picture.path(), "utf8")).toContain("worker");
});

test("the user publishes to their consumer, even from the past, and their own sandbox is left alone", async ({ lab, broker }) => {
  const { bodies } = await startPrograms(broker);
  await watch(lab, broker);
  await expect(lab.box("Routing key")).toHaveValue("jobs");
  const stored = await lab.stored();
  await lab.showPublishForm();
  await lab.box("Body").fill("from the page");
  await lab.press("Reset", "Send");
  await expect.poll(() => bodies).toEqual(["from the page"]);
  await lab.shows("Consumer worker: 1 received");
  expect(await lab.stored()).toBe(stored);
});

test("the user purges, uses the console, drops a connection and restarts the broker", async ({ lab, page, broker }) => {
  const { worker } = await startPrograms(broker);
  const keeper = await broker.connect("keeper");
  await keeper.assertQueue("kept");
  keeper.sendToQueue("kept", Buffer.from("x"));
  await watch(lab, broker);
  await lab.shows("Queue kept: 1 ready");
  await lab.node("kept").press("Enter");
  await lab.press("Purge");
  await expect.poll(async () => (await keeper.checkQueue("kept")).messageCount).toBe(0);

  await lab.showTab("Console");
  await page.locator(".console textarea").fill("add_user ann hunter2 && set_permissions ann .* .* .* && list_users");
  await page.keyboard.press("Enter");
  await expect(page.locator(".console").getByRole("cell", { name: "ann" })).toBeVisible();
  await expect(page.locator(".console")).not.toContainText("hunter2");
  await broker.connect("ann's", "ann:hunter2");

  const isClosed = (channel) => once(channel, "close");
  await lab.node("worker").press("Enter");
  await Promise.all([isClosed(worker), page.getByRole("button", { name: /^Drop/ }).click()]);
  await lab.press("Broker");
  await Promise.all([isClosed(keeper), page.getByRole("button", { name: /^Restart/ }).click()]);
});

test("a program is described, and Open in sandbox makes a scenario that plays as it did", async ({ lab, page, broker }) => {
  await watch(lab, broker);
  const { send } = await startPrograms(broker);
  await lab.shows("Client sender: nothing published or consumed");
  send("first");
  send([0xff, 0xfe]);
  await lab.shows("Producer sender: 2 sent", "Consumer worker: 2 received", "Queue jobs: 0 ready, 0 unacked");
  await lab.node("worker").press("Enter");
  await expect(page.getByRole("complementary")).toContainText(/Client worker.*amqplib.*guest.*Channel 1/s);

  await lab.button("Open in sandbox").click();
  await expect(page.getByText("Left out: a binary body from sender.")).toBeVisible();
  await lab.fast();
  await lab.press("Send");
  await lab.shows("Producer sender: 1 sent", "Consumer worker: 1 received");
});

test("a 406 is explained, with how to fix it, after the program has ended", async ({ lab, page, broker }) => {
  await watch(lab, broker);
  const channel = await broker.connect("script");
  await channel.assertQueue("jobs", { durable: true });
  await expect(channel.assertQueue("jobs", { durable: false })).rejects.toThrow("406");
  await new Promise((closed) => channel.connection.close(closed));
  await expect(lab.button("Back to live")).toBeDisabled();
  const error = page.getByRole("alert").filter({ hasText: "406" });
  await expect(error).toContainText("jobs exists with durable=true, but this asks for durable=false");
  await expect(error.getByRole("link")).toHaveAttribute("href", "#/learn/channels");
  await audit(page, "with an error");
  await lab.press("Go to this step");
  await expect(lab.narration).toContainText("406 PRECONDITION_FAILED");
  await error.getByRole("button", { name: "Dismiss" }).click();
  await expect(error).toHaveCount(0);
});

test("JSON is indented, and other bytes are in hexadecimal", async ({ lab, page, broker }) => {
  const channel = await broker.connect("script");
  await channel.assertQueue("jobs");
  channel.sendToQueue("jobs", Buffer.from('{"b":1.50,"a":[]}'), { headers: { trace: Buffer.from([255, 0]) } });
  channel.sendToQueue("jobs", Buffer.alloc(100_000, 0x8b));
  await watch(lab, broker);
  await lab.shows("Queue jobs: 2 ready");
  await lab.node("jobs").press("Enter");
  for (const title of await page.locator(".held summary").all()) await title.click();
  const bodies = page.locator(".held .long-body");
  expect(await bodies.first().textContent()).toBe('{\n  "b": 1.50,\n  "a": []\n}');
  await expect(page.locator(".held").first()).toContainText('{"trace":<FF 00, 2 B>}');
  await expect(bodies.last()).toHaveText(/^100000 bytes, not text(8B ){255}8B…$/);
});

test("a message says why it is in its queue", async ({ lab, page, broker }) => {
  const channel = await broker.connect("script");
  await channel.assertQueue("jobs");
  channel.sendToQueue("jobs", Buffer.from("x"));
  await watch(lab, broker);
  await lab.shows("Queue jobs: 1 ready");
  await page.locator(".node .token").click();
  await expect(page.locator(".why")).toContainText("It was routed to jobs");
});

test("the history outlasts the server, and a new one is found by itself", async ({ lab, page, broker }) => {
  await startPrograms(broker);
  await watch(lab, broker);
  await broker.stop();
  await expect(state(page)).toContainText("The broker has stopped");
  await expect(lab.node("jobs")).toBeVisible();
  await audit(page, "the server is gone");

  await broker.start();
  await expect(page.getByText("This is a new broker.")).toBeVisible();
  await expect(page.locator(".node")).toHaveCount(0);
});

test("a page of another build asks to be reloaded", async ({ lab, page, broker }) => {
  await page.routeWebSocket(/live\/socket\?token=abc$/, (socket) => socket.send(Buffer.from([0, 1, 0, 0, 0, 120, 0, 0, 0, 0])));
  await page.goto(broker.page.replace("#", "?token=abc#"));
  await expect(state(page)).toContainText("different builds");
  await expect(lab.button("Reload")).toBeVisible();
});

test("without a server the front door's card says how to start one, and no socket is tried", async ({ page }) => {
  const sockets = [];
  page.on("websocket", (socket) => sockets.push(socket.url()));
  await page.goto("./");
  await page.getByRole("link", { name: "See how" }).click();
  await expect(page.getByRole("main").getByRole("listitem")).toContainText(["./dev live", "15672", "5672"]);
  await audit(page, "no server");
  expect(sockets).toEqual([]);
});

test("axe: an empty broker, and one with programs", async ({ lab, page, broker }) => {
  test.slow();
  await watch(lab, broker);
  await audit(page, "empty");
  (await startPrograms(broker)).send("hello");
  await lab.shows("Consumer worker: 1 received");
  await lab.press("Back");
  await lab.node("worker").press("Enter");
  await lab.showPublishForm();
  await audit(page, "rewound, with a program selected");
});

test("with a silent program connected, every tab sleeps", async ({ lab, page, broker }) => {
  await page.addInitScript(countWakeups);
  await watch(lab, broker);
  (await startPrograms(broker)).send("hello");
  await lab.shows("Consumer worker: 1 received");
  for (const tab of await page.locator(".bottom-panel").getByRole("tab").all()) {
    await tab.click();
    await expect.poll(() => awake(page)).toBe(0);
  }
});
