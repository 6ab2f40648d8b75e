// The design is not the run: what each control does while the timeline is rewound.
import { readFile } from "node:fs/promises";
import { expect, test } from "./workbench.js";

const timeline = (page) => page.getByRole("slider", { name: "Timeline" });

/** A message has been sent to queue-1, and a consumer and queue-2 were added after that. */
async function drawAndRewind(lab) {
  await lab.page.goto("./#/sandbox");
  await lab.press("Add producer", "Add queue");
  await lab.link("producer-1", "queue-1");
  await expect(timeline(lab.page)).toHaveAttribute("max", "0");
  await lab.fast();
  await lab.run("Send");
  await lab.press("Add consumer", "Add queue");
  await timeline(lab.page).fill("1");
  await lab.shows("Queue queue-2: 0 ready, 0 unacked, added later");
}

test("what was added later is faint, exported, shared and reloaded", async ({ lab, page, browser }) => {
  await drawAndRewind(lab);
  await expect(lab.node("queue-2")).toHaveCSS("opacity", "0.45");
  await lab.press("Export");
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: "Scenario file" }).click()]);
  expect(JSON.parse(await readFile(await download.path(), "utf8")).queues).toHaveLength(2);

  await lab.press("Share");
  const stranger = await (await browser.newContext()).newPage();
  await stranger.goto(await lab.box("Link").inputValue());
  await page.reload();
  for (const it of [page, stranger]) {
    await expect(it.getByRole("img", { name: /^Queue queue-2: .*added later/ })).toBeVisible();
    await expect(timeline(it)).toHaveValue("1");
  }
});

test("Send in the past plays, keeps the later edits, and says so", async ({ lab, page }) => {
  await drawAndRewind(lab);
  await lab.run("Send");
  await expect(page.getByText("were discarded. Your later edits are kept.")).toBeVisible();
  await lab.shows("Queue queue-1: 2 ready");
  await expect(page.locator(".later")).toHaveCount(0);
  await lab.press("Undo");
  await expect(lab.node("queue-2")).toBeHidden();
  await lab.shows("Consumer consumer-1: 0 received");
});

test("a picture that is exported in the past shows the design, and the panel says whose it is", async ({ lab, page }) => {
  await drawAndRewind(lab);
  await expect(page.getByText("are for your latest design")).toBeVisible();
  const svg = page.getByRole("button", { name: "Diagram as SVG" });
  await lab.press("Export");
  await expect(page.getByText("latest design at the last step")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(svg).toBeHidden();
  await lab.press("Export");
  const [download] = await Promise.all([page.waitForEvent("download"), svg.click()]);
  const picture = await readFile(await download.path(), "utf8");
  expect([picture.includes("queue-2"), picture.includes("added later")]).toEqual([true, false]);
  await expect(timeline(page)).toHaveValue("1");
  await timeline(page).press("End");
  await lab.press("Export");
  await expect(svg).toBeVisible();
  await expect(page.getByText("latest design at the last step")).toBeHidden();
});

test("Undo and Redo work on the design after a move in the past", async ({ lab }) => {
  await drawAndRewind(lab);
  const [x, y] = await lab.middle(lab.node("queue-1"));
  await lab.drag([x, y], [x, y - 60]);
  await lab.press("Undo", "Undo");
  await expect(lab.node("queue-2")).toBeHidden();
  await lab.press("Redo");
  await lab.shows("Queue queue-2: 0 ready", "Consumer consumer-1: 0 received");
});

test("the Publish form is back after a reload", async ({ lab, page }) => {
  await page.goto("./#/sandbox");
  await lab.press("Add producer");
  await lab.box("Routing key").fill("order.paid");
  await page.reload();
  await expect(lab.box("Routing key")).toHaveValue("order.paid");
});

test("a pattern page draws a later subscriber faint, and takes it to the sandbox", async ({ lab, page }) => {
  await lab.openFast("pubsub");
  const before = await page.getByRole("img", { name: /^Consumer / }).count();
  await lab.run("Send");
  await lab.press("Add durable");
  await timeline(page).fill("1");
  for (const press of [[], ["Open in sandbox"]]) {
    await lab.press(...press);
    await expect(page).toHaveURL(press.length ? /sandbox$/ : /pubsub$/);
    await expect(page.getByRole("img", { name: /^Consumer / })).toHaveCount(before + 1);
    await expect(page.getByRole("img", { name: /^Consumer .*added later/ })).toHaveCount(1);
  }
});

test("a lesson keeps the attempt through rewinding, a solution and a reload", async ({ lab, page }) => {
  await page.goto("./#/learn/first-topology");
  await lab.press("Step", "Add queue");
  await timeline(page).fill("0");
  await page.reload();
  await lab.shows("Queue queue-1: 0 ready");
  const help = page.getByRole("article").getByRole("button", { name: /hint|Show a solution/i });
  while (!(await help.textContent()).includes("solution")) await help.click();
  await help.click();
  await expect(lab.node("queue-1")).toBeHidden();
  await page.reload();
  await lab.shows("Queue queue-1: 0 ready");
});

test("a lesson from a link keeps its attempt, and a prediction its place", async ({ lab, page }) => {
  await page.goto("./#/learn");
  await page.getByLabel("Open your own lesson").setInputFiles("tests/fixtures/lesson-v1-fix.json");
  await lab.press("Add queue");
  await page.reload();
  await lab.shows("Queue queue-1: 0 ready");

  await page.goto("./#/learn/direct");
  await lab.press("Run it");
  await page.reload();
  await lab.press("Next question");
  await page.reload();
  await expect(page.getByRole("heading", { name: /^Question 2/ })).toBeVisible();
});
