// The Code view, and programs in the Export menu.
import { readFile } from "node:fs/promises";
import { expect, test } from "./workbench.js";

const onFile = (name) => readFile(new URL(`../fixtures/programs/${name}`, import.meta.url), "utf8");
const listing = (page) => page.getByRole("region", { name: /^Program in / });
const lit = (page) => listing(page).locator("[aria-current]").first();

async function openCode(lab, pattern) {
  await lab.open(pattern);
  await lab.press("Open in sandbox");
  await lab.page.getByRole("tab", { name: "Code" }).click();
}

async function downloaded(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return [download.suggestedFilename(), await readFile(await download.path(), "utf8")];
}

test("each step lights its line and brings it into view", async ({ lab, page }) => {
  await lab.open("simple");
  await page.getByRole("tab", { name: "Code" }).click();
  await expect(lit(page)).toHaveCount(0);
  for (const call of ["basic_publish", "queue_declare", "queue_declare", "basic_consume", "work(", "basic_ack"]) {
    await lab.step();
    await expect(lit(page)).toContainText(call);
    await expect(lit(page)).toBeInViewport();
  }
  await page.getByRole("radio", { name: "Python" }).press("ArrowRight");
  await expect(lit(page)).toContainText("basicAck");
  await expect(lit(page)).toBeInViewport();
  await lab.press("Show the whole program");
  await expect(lit(page)).toContainText("receiverChannel.basicAck");
  await expect(lit(page)).toBeInViewport();
});

test("an excerpt follows the Publish form and is copied by itself, and the language is remembered", async ({ lab, page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await lab.open("routing");
  await page.getByRole("tab", { name: "Code" }).click();
  await page.getByRole("radio", { name: "Node.js" }).check();
  await lab.box("Routing key").fill('<b>"');
  await lab.press("Copy the code of shop");
  await expect(page.getByText("Copied.")).toBeVisible();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect([copied.includes('"<b>\\""'), copied.includes("consume")]).toEqual([true, false]);
  await expect(listing(page)).toContainText('"<b>\\""');
  await page.reload();
  await page.getByRole("tab", { name: "Code" }).click();
  await expect(page.getByRole("radio", { name: "Node.js" })).toBeChecked();
});

test("the program follows an edit and its Undo, wherever the timeline stands", async ({ lab, page }) => {
  await openCode(lab, "simple");
  await lab.press("Add queue");
  await expect(listing(page).locator("[aria-current]")).toContainText(["queue_declare(", '"queue-1"']);
  await lab.step();
  await lab.press("Add queue", "Back");
  await lab.shows("Queue queue-2: 0 ready, 0 unacked, added later");
  await expect(listing(page)).toContainText("queue-2");
  await lab.press("Undo");
  await expect(listing(page)).not.toContainText("queue-2");
});

test("Copy, Download and Export give what the command line prints", async ({ lab, page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await openCode(lab, "pubsub");
  await page.getByRole("radio", { name: "Java" }).check();
  await page.getByRole("tab", { name: "Events" }).click();
  await page.getByRole("tab", { name: "Code" }).click();
  const program = await onFile("pubsub.java");
  await lab.press("Show the whole program", "Copy the code of Scenario.java");
  await expect(page.getByText("Copied.")).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(program);
  expect(await downloaded(page, lab.button("Download"))).toEqual(["Scenario.java", program]);
  await lab.press("Export");
  expect(await downloaded(page, page.getByRole("button", { name: "Java program" }))).toEqual(["Scenario.java", program]);
});

test("a question's code lights no line and has no whole program until it is answered", async ({ lab, page }) => {
  await page.goto("./#/learn/channels");
  await page.getByRole("tab", { name: "Code" }).click();
  await expect(listing(page)).toContainText("On the shared connection");
  await expect(lit(page)).toHaveCount(0);
  await expect(lab.button("Download")).toHaveCount(0);
  while (!(await lab.button("Show the answer").isVisible())) await page.getByRole("button", { name: /hint/i }).click();
  await lab.press("Show the answer");
  await expect(lit(page)).toBeVisible();
  await expect(lab.button("Download")).toBeVisible();
});

test("the listing scrolls to where the lit client's code begins", async ({ lab, page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await lab.open("work");
  await lab.run("Run a batch of 8", "Run to the end");
  await lab.showTab("Code");
  const excerpt = page.locator(".excerpt:has([aria-current])");
  await expect(excerpt).toContainText("worker-2");
  await expect.poll(async () => (await excerpt.boundingBox()).y - (await listing(page).boundingBox()).y).toBeCloseTo(0, -0.5);
});
