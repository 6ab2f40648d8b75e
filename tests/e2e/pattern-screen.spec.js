// The frame of a pattern page: its tabs, its narration and transport, and the card on a node.
import { expect, test } from "./workbench.js";

test("the tabs lead to each pattern, and one thing to try is shown at a time", async ({ lab, page }) => {
  await lab.open("simple");
  const tabs = page.getByRole("navigation", { name: "The six patterns" }).getByRole("link");
  await expect(tabs).toHaveCount(6);
  await tabs.getByText("Work queue").click();
  await expect(page.getByText("Who sits idle")).toBeVisible();
  await lab.press("Next thing to try");
  await expect(page.getByText("Try this 2 of 4 Reset, and run a batch")).toBeVisible();
  await expect(page.getByText("Who sits idle")).toHaveCount(0);

  await page.getByRole("tab", { name: "Settings" }).press("ArrowRight");
  await expect(page.getByRole("tabpanel", { name: "Code" })).toBeAttached();
  await lab.shows("Producer web-app: 0 sent");
});

test("the sentence has the one before under it, and the buttons stay put however long it is", async ({ lab, page }) => {
  await page.setViewportSize({ width: 1000, height: 720 });
  await lab.openFast("rpc");
  const place = await lab.button("Step").boundingBox();
  await lab.stepUntil("starts work");
  await expect(page.getByText("Before: rpc hands message 1")).toBeInViewport();
  await lab.stepUntil("answers message 1");
  const sentence = await lab.narration.boundingBox();
  expect(sentence.height).toBeGreaterThan(60);
  expect(sentence.y + sentence.height).toBeLessThan(place.y - 3);
  expect(await lab.button("Step").boundingBox()).toEqual(place);
});

test("Run to the end does not wait for the jobs", async ({ lab }) => {
  await lab.open("work");
  await expect(lab.button("Run to the end")).toBeDisabled();
  await lab.enter("Seconds a job of worker-2", "19");
  await lab.press("Run a batch of 8", "Run to the end");
  await lab.shows("Queue tasks: 0 ready, 0 unacked", "Consumer worker-2: 4 received");
  await expect(lab.button("All 55 events")).toBeVisible();
  await expect(lab.log).toHaveCount(0);
});

test("Enter on a node says what it is and holds, also in the past, and Escape leads back", async ({ lab, page }) => {
  await lab.openFast("simple");
  await lab.run("Send");
  await lab.node("hello").press("Enter");
  const card = page.getByRole("dialog", { name: "hello" });
  await expect(card).toBeFocused();
  await expect(card).toContainText("A queue holds messages until a consumer takes them.This one is empty.");
  await page.getByRole("slider", { name: "Timeline" }).fill("3");
  await expect(card).toContainText("This one has 1 ready");
  await card.press("Escape");
  await expect(card).toHaveCount(0);
  await expect(lab.node("hello")).toBeFocused();
});

test("a card closes on Escape from anywhere, and on a click outside it", async ({ lab, page }) => {
  await lab.open("work");
  const card = page.getByRole("dialog", { name: "worker-2" });
  for (const close of [() => lab.box("Body").press("Escape"), () => lab.press("Events")]) {
    await lab.node("worker-2").click();
    await expect(card).toBeVisible();
    await close();
    await expect(card).toHaveCount(0);
  }
  await expect(lab.log).toBeInViewport({ ratio: 1 });
});

test("on a tablet the picture, Send and Step are in view together", async ({ lab, page }) => {
  await page.setViewportSize({ width: 768, height: 1024 });
  for (const pattern of ["simple", "work", "pubsub", "routing", "topic", "rpc"]) {
    await lab.open(pattern);
    for (const part of [page.locator("svg.picture"), lab.button("Send"), lab.button("Step")]) {
      await expect(part, pattern).toBeInViewport({ ratio: 1 });
    }
  }
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true });

  test("a tap on a worker brings Kill within reach of the picture", async ({ lab, page }) => {
    await lab.openFast("work");
    await lab.node("worker-2").tap();
    const card = page.getByRole("dialog", { name: "worker-2" });
    await expect(card).toBeInViewport({ ratio: 1 });
    await card.getByRole("button", { name: "Kill worker-2" }).tap();
    await lab.shows("Consumer worker-2: 0 received, down");
    await expect(card).toHaveCount(0);
    await expect(lab.node("worker-2")).toBeInViewport();
    await lab.node("worker-2").tap();
    await expect(card).toContainText("It is down.");
  });
});

test("Show me does the thing from the example as it came, and the user's changes can be had back", async ({ lab, page }) => {
  await lab.openFast("work");
  await lab.press("Remove worker-1", "Next thing to try", "Next thing to try", "Show me");
  await lab.shows("Consumer worker-1: 1 received, down", "Consumer worker-2: 1 received");
  await lab.press("Back to my changes");
  await expect(page.getByRole("img", { name: /^Consumer/ })).toHaveCount(1);
});

test("Show me works on an example of the gallery", async ({ lab, page }) => {
  await page.goto("./#/sandbox");
  await lab.press("Gallery", "Retry with back-off");
  await page.locator("summary").getByText("Try this").click();
  await lab.press("Next thing to try", "Show me", "Run to the end");
  await lab.shows("Queue parked: 1 ready");
});

test("the sentence's nodes have a ring, and its message is drawn however far back it is", async ({ lab, page }) => {
  await lab.openFast("work");
  await lab.press("Run a batch of 8", "Run to the end");
  await lab.rest();
  await page.getByRole("slider", { name: "Timeline" }).fill("25");
  await expect(lab.narration).toContainText("tasks hands message 8 to worker-2");
  await expect(page.locator(".node:has(.mark)")).toHaveCount(2);
  await expect(lab.node("worker-2").locator(".mark")).toBeVisible();
  await expect(lab.node("tasks").locator('[data-message="8"]')).toBeVisible();
  await expect(page.locator(".moving .token").last()).toHaveText("8");
});

test("in a recording a choice is picked, and any other node has a card without actions", async ({ lab, page }) => {
  await page.goto("./#/learn/direct");
  const choice = page.getByRole("checkbox").first();
  const name = await choice.locator("..").textContent();
  await lab.node(name.trim()).click();
  await expect(choice).toBeChecked();
  await expect(page.locator(".node-card")).toHaveCount(0);
  await page.getByRole("img", { name: /^Producer/ }).press("Enter");
  await expect(page.getByRole("dialog")).toContainText("A producer is a program");
  await expect(page.getByRole("dialog").getByRole("button")).toHaveCount(1);
  await page.getByRole("img", { name: /^Exchange/ }).click();
  await expect(page.getByRole("dialog")).toContainText("A direct one looks for");
  await expect(page.getByRole("dialog")).toBeInViewport({ ratio: 1 });
});
