// The sandbox's inspector.
import { fileURLToPath } from "node:url";

import { expect, test } from "./workbench.js";

async function open(lab, example) {
  await lab.page.goto("./#/sandbox");
  await lab.page.getByRole("combobox", { name: "Speed" }).selectOption("8");
  if (!example) return;
  const file = fileURLToPath(new URL(`../../scenarios/gallery/${example}.json`, import.meta.url));
  await lab.page.getByLabel("Import", { exact: true }).setInputFiles(file);
  await expect(lab.page.locator(".node").first()).toBeVisible();
}

const panel = (lab) => lab.page.getByRole("complementary", { name: "Controls" });
const combo = (lab, name) => panel(lab).getByRole("combobox", { name, exact: true });
const tick = (lab, name) => panel(lab).getByRole("checkbox", { name, exact: true });
const unfold = (lab, title) => panel(lab).locator("summary", { hasText: title }).first().click();

async function select(lab, label) {
  await lab.page.locator(`[aria-label^="${label}:"]`).focus();
  await lab.page.keyboard.press("Enter");
  await expect(lab.box("Name")).toHaveValue(label.replace(/^\w+ /, ""));
}

async function addEntry(lab, noun, name, value) {
  await combo(lab, `${noun} name`).fill(name);
  await panel(lab).getByLabel("New value", { exact: true }).fill(value);
  await lab.page.keyboard.press("Enter");
}

test("a topology is wired, set up and used from the panel alone", async ({ lab, page }) => {
  await open(lab);
  await lab.showPublishForm();
  await expect(panel(lab)).toContainText("To send a message, add a producer");
  await lab.press("Add queue");
  await lab.enter("Name", "errors");
  await unfold(lab, "All arguments");
  await addEntry(lab, "Argument", "x-max-length", "2");
  await expect(combo(lab, "Argument name")).toBeFocused();
  await lab.press("Add exchange");
  await lab.enter("Name", "logs");
  await combo(lab, "Type").selectOption("topic");
  await lab.press("Add binding", "Open binding 1, to errors");
  await expect(lab.box("Binding key")).toBeFocused();
  await lab.enter("Binding key", "*.info");
  await lab.press("Add producer");
  await combo(lab, "Exchange").selectOption("logs");
  await lab.box("Routing key").fill("db.error");
  await expect(panel(lab)).toContainText("Would reach no queue");
  await select(lab, "Exchange logs");
  await lab.box("Key of binding 1, to errors").fill("*.error");
  await expect(panel(lab)).toContainText("Would reach 1 queue");
  await page.keyboard.press("Enter");
  await lab.box("Messages in a burst").fill("3");
  await lab.run("Burst");
  await lab.shows("Exchange logs: topic", "Queue errors: 2 ready");

  await select(lab, "Queue errors");
  await lab.press("Get");
  await combo(lab, "After getting them").selectOption("and ack");
  await lab.run("Get now");
  await expect(page.getByRole("group", { name: "Just got (1)" })).toBeVisible();
  await lab.shows("Queue errors: 1 ready");
  await lab.run("Purge");
  await lab.shows("Queue errors: 0 ready");
});

test("an edit that does not happen leaves the real value, and says so", async ({ lab, page }) => {
  await open(lab, "retry");
  await lab.fillQueue("parked");
  await combo(lab, "Type").selectOption("quorum");
  await lab.press("Cancel");
  await expect(combo(lab, "Type")).toHaveValue("classic");
  await tick(lab, "durable").click();
  await expect(page.getByRole("alert").filter({ hasText: "durable or exclusive" })).toBeVisible();
  await expect(tick(lab, "durable")).toBeChecked();

  await lab.enter("Name", "amq.mine");
  await expect(page.getByRole("alert").filter({ hasText: "ACCESS_REFUSED" })).toBeVisible();
  await expect(lab.box("Name")).toHaveValue("parked");
  await expect(panel(lab)).toContainText("Not applied: amq.mine");

  await unfold(lab, "All arguments");
  await addEntry(lab, "Argument", "x-message-ttl", "-1");
  await expect(page.getByRole("alert").filter({ hasText: "PRECONDITION_FAILED" })).toBeVisible();
  await expect(lab.box("New value")).toHaveValue("-1");
});

test("the focus stays in the panel until Escape hands it back", async ({ lab, page }) => {
  await open(lab);
  await lab.press("Add queue");
  await page.keyboard.type("tasks");
  await page.keyboard.press("Tab");
  await lab.shows("Queue tasks: 0 ready");
  await expect(lab.button("Close the inspector")).toBeFocused();
  await page.keyboard.press("Tab");
  await page.keyboard.type("jobs");
  await page.keyboard.press("Tab");
  await lab.shows("Queue jobs: 0 ready");
  await expect(tick(lab, "Explain the settings")).toBeFocused();

  await unfold(lab, "All arguments");
  await addEntry(lab, "Argument", "x-expires", "60000");
  await lab.button("Remove x-expires").press("Enter");
  await expect(lab.button("Remove x-expires")).toBeHidden();
  await expect(panel(lab).locator(":focus")).toHaveCount(1);

  await lab.box("Name").fill("typo");
  await page.keyboard.press("Escape");
  await expect(lab.box("Name")).toHaveValue("jobs");
  await expect(lab.box("Name")).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(page.locator('[aria-label^="Queue jobs:"]')).toBeFocused();
});

test("a consumer that waits is answered while something else is selected", async ({ lab }) => {
  await open(lab, "headers");
  await select(lab, "Consumer archiver");
  await combo(lab, "Answer").selectOption("Wait for me");
  await select(lab, "Queue pdf-reports");
  await lab.run("Send");
  await lab.shows("Queue pdf-reports: 0 ready, 1 unacked");
  await lab.run("Ack");
  await lab.shows("Queue pdf-reports: 0 ready, 0 unacked");
});

test("each header gets a verdict", async ({ lab }) => {
  await open(lab, "headers");
  await lab.showPublishForm();
  await combo(lab, "Type of urgent").selectOption("string");
  await unfold(lab, "Why, and why not");
  await combo(lab, "Queue to explain").selectOption("✕ needs-a-look");
  await expect(panel(lab)).toContainText('urgent is the string "true", not the boolean true');
  await expect(panel(lab)).toContainText("pages is missing");
});

test("a policy, a user without permissions and a method by hand reach the broker", async ({ lab, page }) => {
  await open(lab, "retry");
  await lab.showTab("Events");
  await lab.press("Broker");
  await unfold(lab, "Policies");
  await lab.enter("New policy", "cap");
  await lab.enter("Pattern", "^parked$");
  await unfold(lab, "Users and permissions");
  await lab.enter("New user", "ann");
  await select(lab, "Queue parked");
  await expect(page.getByRole("region", { name: "In effect" })).toContainText("Policy cap applies.x-max-length1000");

  await select(lab, "Producer shop");
  await unfold(lab, "Send a method");
  await lab.enter("queue", "nowhere");
  await tick(lab, "passive").check();
  await lab.run("Send queue.declare");
  await expect(lab.log).toContainText("NOT_FOUND - no queue 'nowhere'");

  await select(lab, "Consumer worker");
  await unfold(lab, "Connection and login");
  await combo(lab, "User").selectOption("ann");
  await expect(lab.log).toContainText("NOT_ALLOWED - access to vhost '/' refused for user 'ann'");
});

test("a queue that is declared by hand is drawn and described, until Reset", async ({ lab, page }) => {
  await open(lab);
  await lab.press("Add producer");
  await unfold(lab, "Send a method");
  await lab.enter("queue", "extra");
  await lab.run("Send queue.declare");
  const queue = page.locator('[aria-label^="Queue extra: 0 ready"]');
  await queue.click();
  await expect(panel(lab)).toContainText("is not part of the scenario");
  await expect(page.getByRole("region", { name: "As declared" })).toContainText("durabletrue");
  await expect(lab.button("Delete")).toHaveCount(0);
  await lab.press("Reset");
  await expect(queue).toHaveCount(0);
});

test("a new producer's rate sends the message that is in the form", async ({ lab }) => {
  await open(lab);
  await lab.press("Add queue", "Add producer");
  await lab.box("Routing key").fill("queue-1");
  await lab.enter("Sends every", "2 s");
  await lab.showTab("Events");
  await expect(lab.log).toContainText("waits in queue-1");
});

test("a batch is sent from the form, and goes onward with the empty key", async ({ lab }) => {
  await open(lab, "pipeline");
  await select(lab, "Consumer resizer");
  await unfold(lab, "Replying and publishing onward");
  await lab.enter("New key", "");
  await expect(lab.page.getByRole("group", { name: "Diagram" })).toContainText("on → empty key");
  await lab.press("Send a batch of 4");
  await lab.showTab("Events");
  await expect(lab.log).toContainText("no binding matches the empty key");
});

test("a virtual host is renamed with all that is in it", async ({ lab }) => {
  await open(lab, "tenants");
  await lab.press("Broker");
  await unfold(lab, "Virtual hosts");
  const name = panel(lab).getByRole("group", { name: "bakery", exact: true }).getByRole("textbox", { name: "Name" });
  await name.fill("patisserie");
  await name.press("Enter");
  await expect(lab.narration).toContainText("virtual host patisserie is set up in its place");
  await lab.run("Send");
  await lab.shows("Consumer oven: 1 received");
});

test("the note about a refused edit waits until the click that ends the edit can no longer miss", async ({ lab, page }) => {
  await open(lab);
  await lab.press("Add exchange");
  await lab.box("Name").fill("amq.reserved");
  const below = tick(lab, "durable");
  await expect(below).toBeChecked();
  const place = await below.boundingBox();
  await page.mouse.move(...(await lab.middle(below)));
  await page.mouse.down();
  await expect(below).toBeFocused();
  expect(await below.boundingBox()).toEqual(place);
  await page.mouse.up();
  await expect(below).not.toBeChecked();
  await expect(panel(lab).locator(".mistake")).toContainText("amq.reserved");
});

test("a delayed exchange shows what it holds, and the Publish form sets the delay", async ({ lab, page }) => {
  await open(lab, "delayed-exchange");
  await lab.showPublishForm();
  await lab.showTab("Events");
  await expect(lab.box("x-delay (ms)")).toHaveValue("8000");
  await lab.enter("x-delay (ms)", "3000");
  await expect(panel(lab)).toContainText("Would reach 1 queue, with a delay of 3.0 s");
  await lab.run("Send");
  await lab.shows("Consumer notifier: 1 received");
  await page.getByRole("log").getByText("later holds message 1 for 3.0 s").click();
  await lab.shows("Exchange later: x-delayed-message, 1 delayed");
  await select(lab, "Exchange later");
  await expect(panel(lab)).toContainText("no longer maintained");
  await expect(panel(lab)).toContainText("due in 3.0 s");
});
