// The sandbox's charts and console, and the report after a fault.
import { expect, test } from "./workbench.js";

const WORK = {
  queues: [{ name: "jobs" }],
  producers: [{ name: "boss", samples: [{ routing_key: "jobs" }] }],
};

async function open({ page }, scenario) {
  await page.goto("./#/sandbox");
  const buffer = Buffer.from(JSON.stringify({ version: 1, ...scenario }));
  await page.getByLabel("Import", { exact: true }).setInputFiles({ name: "test.json", mimeType: "application/json", buffer });
  await expect(page.getByLabel(/^Producer /)).toBeVisible();
  await page.getByRole("combobox", { name: "Speed" }).selectOption("8");
}

const show = (page, name) => page.getByRole("tab", { name }).click();

test("the charts follow the timeline, and move it", async ({ lab, page }) => {
  await open(lab, WORK);
  await show(page, "Charts");
  for (let sent = 0; sent < 3; sent++) await lab.run("Send");
  const depth = page.getByRole("slider", { name: "Queue depth" });
  await expect(depth).toHaveAttribute("aria-valuetext", /jobs: 3 ready, 0 unacked; at most 3/);

  await depth.press("Home");
  await lab.shows("Queue jobs: 0 ready, 0 unacked");
  await depth.press("End");
  await lab.shows("Queue jobs: 3 ready, 0 unacked");
  const plot = depth.locator(".plot");
  await plot.click({ position: { x: (await plot.boundingBox()).width * 0.15, y: 10 } });
  await expect(depth).toHaveAttribute("aria-valuetext", /jobs: 1 ready, 0 unacked; at most 3/);

  await lab.press("Send");
  await expect(depth).toHaveAttribute("aria-valuetext", /at most [12] /);
  await lab.press("Reset");
  await expect(depth).toBeHidden();
});

test("the console changes the run, and keeps no password", async ({ lab, page }) => {
  await open(lab, WORK);
  await show(page, "Console");
  await lab.enter("rabbitmqctl command", "rabbitmqctl add_user alice hunter2");
  await expect(lab.log).toContainText('Adding user "alice" ...');
  await expect(lab.narration).toContainText("alice");
  await lab.enter("rabbitmqctl command", "delete_queue jobs");
  await expect(page.getByLabel(/^Queue jobs/)).toBeHidden();
  await lab.press("Undo");
  await lab.shows("Queue jobs: 0 ready, 0 unacked");

  await show(page, "Events");
  await expect(lab.log).toHaveCount(1);
  await show(page, "Console");
  await expect(lab.log).toContainText("Queue was successfully deleted");
  await page.keyboard.press("ArrowUp");
  await expect(lab.box("rabbitmqctl command")).toHaveValue("delete_queue jobs");

  const stored = () => lab.stored();
  await expect.poll(stored).toContain("alice");
  expect(await stored()).not.toContain("hunter2");
});

test("pasted lines run in turn, each on what the last one did", async ({ lab, page }) => {
  await open(lab, WORK);
  await show(page, "Console");
  const line = lab.box("rabbitmqctl command");
  await expect(line).toBeFocused();
  await page.keyboard.insertText("add_user alice a\nset_user_tags alice \\\n  monitoring\nadd_user bob hunter2\nlist_users\n");
  await page.keyboard.press("Enter");
  await expect(lab.log.getByRole("row")).toHaveText(["usertags", "alice[monitoring]", "bob[]", "guest[administrator]"]);
  await expect(line).toHaveValue("");

  await lab.enter("rabbitmqctl command", "list_queues \\");
  await page.keyboard.type("-p nope");
  await page.keyboard.press("Enter");
  await expect(lab.log).toContainText("There is no virtual host nope.");
});

test("Tab completes while it can, and then moves on", async ({ lab, page }) => {
  await open(lab, WORK);
  await show(page, "Console");
  const line = lab.box("rabbitmqctl command");
  await expect(line).toBeFocused();
  await page.keyboard.type("pur");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Tab");
  await expect(line).toHaveValue("purge_queue jobs ");
  await line.fill("list_con");
  await page.keyboard.press("Tab");
  await expect(page.getByRole("tabpanel")).toContainText("list_consumers list_connections");
  await page.keyboard.press("Tab");
  await expect(line).not.toBeFocused();
});

test("a restart keeps only persistent messages in durable queues, and says so", async ({ lab, page }) => {
  await page.goto("./#/sandbox");
  await page.getByRole("combobox", { name: "Speed" }).selectOption("8");
  await page.getByRole("combobox", { name: "RabbitMQ version" }).selectOption("4.2");
  for (const [name, durable] of [["safe", true], ["frail", false]]) {
    await lab.press("Add queue");
    await lab.enter("Name", name);
    await page.getByRole("checkbox", { name: "durable", exact: true }).setChecked(durable);
  }
  await lab.press("Add producer");
  await lab.showPublishForm();
  await page.locator("summary", { hasText: "Properties" }).last().click();
  for (const mode of ["2", "1"]) {
    await lab.enter("delivery_mode", mode);
    await lab.send("safe");
    await lab.send("frail");
  }
  await lab.shows("Queue safe: 2 ready, 0 unacked", "Queue frail: 2 ready, 0 unacked");
  await lab.press("Broker");
  const timeline = page.getByRole("slider", { name: "Timeline" });
  const before = await timeline.inputValue();

  await lab.run("Restart broker");
  const report = page.getByRole("region", { name: "After the fault" });
  await expect(report.getByRole("list", { name: "Lost" }).getByRole("listitem")).toHaveText([
    /frail does not survive the restart, because it is not durable. It takes messages 2 and 4/,
    /Message 3 in safe: not persistent/,
  ]);
  await expect(report.getByRole("list", { name: "Survived" })).toContainText("safe is durable, and kept persistent message 1");
  await lab.shows("Queue safe: 1 ready, 0 unacked", "Queue frail: not on the broker");
  await expect(page.getByLabel(/^Queue frail/)).toBeInViewport({ ratio: 1 });
  await expect(page.getByRole("status")).toHaveCount(1);

  await lab.run("Declare what is missing");
  await lab.shows("Queue frail: 0 ready, 0 unacked");
  await lab.run("Reconnect 1 client");
  await expect(lab.narration).toContainText("connects");
  await expect(report.getByRole("button")).toHaveCount(1);

  await timeline.fill(before);
  await expect(report).toBeHidden();
  await lab.step();
  await lab.press("Dismiss the report");
  await expect(report).toBeHidden();
});

test("a killed consumer's message is requeued, and one press brings the consumer back", async ({ lab, page }) => {
  await open(lab, { ...WORK, consumers: [{ name: "slow", queues: ["jobs"], answer: "never", work_ms: 1 }] });
  await lab.run("Send");
  await page.getByLabel(/^Consumer slow/).press("Enter");
  await page.getByRole("button", { name: /^Kill/ }).click();
  await expect(page.getByRole("region", { name: "After the fault" })).toContainText("Message 1 went back to jobs");
  await lab.shows("Queue jobs: 1 ready, 0 unacked");
  await lab.press("Reconnect 1 client");
  await lab.shows("Consumer slow: 2 received");
});

test("a queue that the broker has lost shows the type that declaring it would give", async ({ lab, page }) => {
  await open(lab, {
    ...WORK,
    vhosts: [{ name: "/", default_queue_type: "quorum" }],
    queues: [{ name: "jobs" }, { name: "frail", durable: false }],
  });
  for (const [name, type] of [["jobs", "quorum"], ["frail", "classic"]]) {
    await lab.node("boss").click();
    await page.locator("summary", { hasText: "Send a method" }).click();
    await page.getByRole("combobox", { name: "Method" }).selectOption("queue.delete");
    await lab.enter("queue", name);
    await lab.run("Send queue.delete");
    await lab.shows(`Queue ${name}: not on the broker`);
    await lab.node(name).click();
    await expect(page.getByRole("combobox", { name: "Type", exact: true })).toHaveValue(type);
  }
});

test("new nodes go to the chosen virtual host", async ({ lab, page }) => {
  await open(lab, { ...WORK, vhosts: [{ name: "shop" }] });
  const choice = page.getByRole("combobox", { name: "Virtual host for new nodes" });
  await choice.focus();
  await choice.press("ArrowDown");
  await expect(choice).toHaveValue("in shop");
  await expect(choice).toBeFocused();
  await lab.press("Add queue");
  await expect(page.getByRole("combobox", { name: "Virtual host", exact: true })).toHaveValue("shop");
});
