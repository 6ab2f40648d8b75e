// Each of the six pages, driven through its controls: who receives what.
import { expect, test } from "./workbench.js";

test("simple: messages wait while the consumer is off", async ({ lab, page }) => {
  await lab.openFast("simple");
  await lab.shows("Exchange (default): direct");
  await expect(page.getByText("implicit binding")).toBeVisible();
  await lab.run("Send");
  await lab.shows("Consumer receiver: 1 received");

  const online = page.getByRole("checkbox", { name: "receiver is online" });
  await online.uncheck();
  await lab.enter("Body", "<b>second</b>");
  await lab.rest();
  await lab.run("Send");
  await lab.shows("Producer sender: 3 sent", "Queue hello: 2 ready, 0 unacked");
  await expect(lab.narration).toContainText("the queue has no consumer");

  await page.locator('[data-message="2"]').click();
  const message = page.getByRole("region", { name: "Message 2" });
  await expect(message).toContainText("<b>second</b>");
  await expect(message.getByRole("listitem")).toHaveCount(3);

  await online.check();
  await lab.shows("Consumer receiver: 3 received", "Queue hello: 0 ready, 0 unacked");
  await expect(message.getByRole("listitem").last()).toContainText("hello forgets message 2");
});

test("work queue: the comparison is what then happens", async ({ lab, page }) => {
  await lab.openFast("work");
  await expect(page.getByRole("row")).toHaveText([/Round-robin/, "worker-146", "worker-242", "All done in21.6 s14.6 s"]);
  await lab.run("Run a batch of 8");
  await lab.shows("Consumer worker-1: 4 received", "Consumer worker-2: 4 received");

  await page.getByRole("radio", { name: "Prefetch 1" }).check();
  await expect(lab.narration).toContainText("each start a new consumer with prefetch 1");
  await lab.run("Reset", "Run a batch of 8");
  await lab.shows("Consumer worker-1: 6 received", "Consumer worker-2: 2 received");
  await lab.unfoldEvents();
  await expect(lab.log).toContainText("because worker-2 is at its prefetch limit");
});

test("work queue: workers are added, tuned, killed and removed", async ({ lab, page }) => {
  await lab.openFast("work");
  await lab.press("Add worker");
  await lab.enter("Seconds a job of worker-3", "60");
  await lab.enter("Prefetch of worker-3", "1");
  await lab.press("Remove worker-2", "Run a batch of 8");
  await lab.shows("Consumer worker-3: 1 received, busy with message 2");
  await lab.run("Kill worker-3");
  await lab.shows("Consumer worker-1: 8 received", "Consumer worker-3: 1 received, down");
  await lab.unfoldEvents();
  await expect(lab.log).toContainText("tasks redelivers message 2 to worker-1");

  await lab.press("Reconnect worker-3", "Remove worker-1");
  await page.getByRole("checkbox", { name: "Auto-ack of worker-3" }).check();
  await lab.press("Send");
  await lab.shows("Consumer worker-3: 2 received");
  await lab.run("Kill worker-3");
  await expect(lab.narration).toContainText("takes message 9 with it, for good");
  await lab.shows("Queue tasks: 0 ready, 0 unacked");
});

test("publish/subscribe: only a durable queue misses nothing", async ({ lab }) => {
  await lab.openFast("pubsub");
  await lab.run("Send");
  await lab.run("Join tablet", "Leave phone", "Leave archive");
  await lab.run("Send");
  await lab.shows("Queue archive-inbox: 1 ready, 0 unacked");
  await lab.run("Join phone", "Join archive", "Add temporary", "Add durable");
  await lab.run("Send");
  await lab.shows(
    "Consumer phone: 2 received",
    "Consumer archive: 3 received",
    "Consumer tablet: 2 received",
    "Consumer subscriber-1: 1 received",
    "Consumer subscriber-2: 1 received",
    "Queue subscriber-2-inbox: 0 ready, 0 unacked",
  );
});

test("routing: keys, the empty key, and unroutable messages", async ({ lab, page }) => {
  await lab.openFast("routing");
  await lab.send("error");
  await lab.send("info");
  await lab.shows("Consumer pager: 1 received", "Consumer log-writer: 2 received");

  await lab.send("error ");
  await expect(lab.narration).toHaveText("logs drops message 3: no binding matches error␣.");
  await expect(page.getByText("dropped: no route")).toBeVisible();
  await page.getByRole("checkbox", { name: "mandatory" }).check();
  await lab.send("debug");
  await lab.shows("Producer shop: 4 sent, 1 returned");

  await lab.run("Add queue");
  await lab.enter("Binding key 1 of alerts", "");
  await lab.run("Remove the binding of journal with error");
  for (const key of ["debug", "", "error"]) await lab.send(key);
  await lab.shows("Consumer consumer-1: 1 received", "Consumer pager: 2 received", "Producer shop: 7 sent, 2 returned");

  await lab.run("Remove journal");
  await expect(page.getByRole("img", { name: /journal|log-writer/ })).toHaveCount(0);
});

test("topic: queues light up while typing, and each binding has its verdict", async ({ lab, page }) => {
  await lab.openFast("topic");
  const lit = page.locator(".node.lit .name");
  await expect(lit).toHaveText(["orange-things", "rabbits-and-lazy"]);
  await lab.box("Routing key").fill("quick.orange.fox");
  await expect(lit).toHaveText(["orange-things"]);
  await expect(page.getByRole("rowheader")).toHaveText([/match/, /word 3/, /word 1/]);

  const pattern = lab.box("Binding key 2 of rabbits-and-lazy");
  await pattern.fill("#.fox");
  await expect(lit).toHaveCount(2);
  await expect(page.getByRole("slider", { name: "Timeline" })).toHaveAttribute("max", "0");
  await pattern.press("Escape");
  await expect(pattern).toHaveValue("lazy.#");

  await lab.send("lazy.pink.rabbit");
  await lab.shows("Consumer vet: 1 received", "Consumer painter: 0 received");
  await pattern.fill("lazy#");
  await pattern.blur();
  await lab.send("lazy");
  await expect(lab.narration).toContainText("drops message 2");
  await expect(page.getByText("In lazy# the # is part of a word")).toBeVisible();

  await lab.press("Add binding to orange-things");
  await expect(lab.box("Binding key 2 of orange-things")).toBeFocused();
  await lab.send("lazy");
  await lab.shows("Consumer vet: 1 received", "Consumer painter: 1 received");
});

test("rpc: replies overtake each other and are still paired", async ({ lab, page }) => {
  await lab.open("rpc");
  await lab.press("Run a batch of 2", "Pause");
  await expect(page.locator(".moving .tagged")).toHaveText(["id req-2", "↩ amq.gen-1", "id req-1", "↩ amq.gen-1"]);
  await lab.stepUntil("pairs reply");
  await expect(lab.narration).toContainText("reply 3 with request 2");
  await lab.fast();
  await lab.run("Play");
  await lab.shows("Producer client-1: 2 sent, 2 answered", "Producer client-2: 0 sent, 0 answered");
});

test("rpc: a client times out, and another server answers for a dead one", async ({ lab, page }) => {
  await lab.openFast("rpc");
  await lab.enter("Timeout in seconds of client-1", "3");
  await lab.run("Send");
  await lab.unfoldEvents();
  await expect(lab.log).toContainText("client-1 times out on request 1");
  await expect(lab.narration).toContainText("client-1 throws away reply 2");

  await lab.press("Reset", "Add client", "Add server");
  await lab.enter("Seconds a job of server-1", "100");
  await lab.enter("Timeout in seconds of client-3", "200");
  await page.getByRole("radio", { name: "client-3" }).check();
  await lab.press("Send");
  await lab.shows("Consumer server-1: 1 received");
  await lab.run("Kill server-1");
  await lab.shows("Consumer server-2: 1 received", "Producer client-3: 1 sent, 1 answered");
});

test("work queue: a click straight from a field reaches its button, which stays put", async ({ lab, page }) => {
  await lab.openFast("work");
  await lab.box("Prefetch of worker-1").fill("3");
  const place = await lab.button("Kill worker-2").boundingBox();
  await lab.press("Kill worker-2");
  await lab.shows("Consumer worker-2: 0 received, down");
  await expect(lab.box("Prefetch of worker-1")).toHaveValue("3");
  expect((await lab.button("Reconnect worker-2").boundingBox()).y).toBe(place.y);

  // Both change the same worker, so the click has to see the result of the typing.
  await lab.box("Prefetch of worker-1").fill("4");
  await page.getByRole("checkbox", { name: "Auto-ack of worker-1" }).check();
  await expect(lab.box("Prefetch of worker-1")).toHaveValue("4");
  await expect(page.getByText("Not applied")).toHaveCount(0);
});

test("a binding key that is still being typed applies to the Send that is clicked next", async ({ lab }) => {
  await lab.openFast("routing");
  await lab.box("Routing key").fill("fatal");
  await lab.box("Binding key 1 of alerts").fill("fatal");
  await lab.run("Send");
  await lab.shows("Consumer pager: 1 received");
});

test("an edit that is still being typed is made before the timeline is dragged, not in the past", async ({ lab, page }) => {
  await lab.openFast("work");
  await lab.run("Send");
  const timeline = page.getByRole("slider", { name: "Timeline" });
  const steps = Number(await timeline.getAttribute("max"));
  await lab.box("Prefetch of worker-1").fill("3");
  await timeline.click({ position: { x: 20, y: 8 }, delay: 100 });
  await expect(timeline).toHaveAttribute("max", String(steps + 1));
});
