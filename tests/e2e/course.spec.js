// The course, and what it has for teachers.
import { readFile } from "node:fs/promises";

import { expect, test } from "./workbench.js";

const read = async (path) => JSON.parse(await readFile(new URL(path, import.meta.url), "utf8"));

async function guess(lab, number) {
  await lab.box("Your guess").fill(number);
  await lab.press("Run it");
}

test("a wrong prediction is answered with the engine's reason, and progress is kept", async ({ lab, page }) => {
  await page.goto("./#/learn");
  await expect(page.locator('main a[href^="#/learn/"]')).toHaveCount(40);
  await lab.press("Start");
  await lab.fast();
  await guess(lab, "0");
  await expect(page.getByText("You said 0; the broker says 3")).toBeVisible();
  await expect(page.getByRole("article")).toContainText("the queue has no consumer");
  await lab.press("Next question");
  await guess(lab, "0");
  await expect(page.getByText("Right: 0")).toBeVisible();

  await page.goto("./#/learn");
  await page.reload();
  await expect(page.getByText("1 of 40 finished")).toBeVisible();
  expect(await page.evaluate(() => localStorage.getItem("amqp-lab.v1.lesson.first-message"))).toBe("finished");
});

test("a fix is judged by behaviour, and a failure can be watched", async ({ lab, page }) => {
  await page.goto("./#/learn/zero-words");
  await lab.press("Check");
  await expect(page.getByRole("article")).toContainText("should not be delivered to tracker");
  await lab.press("Watch it");
  await lab.showTab("Events");
  await expect(lab.log).toContainText("bindings match");
  await lab.press("Back to my work");

  await page.locator(".link .label", { hasText: "parcel.#" }).click();
  await lab.box("Binding key").fill("parcel.#.*");
  await lab.press("Check");
  await expect(page.getByText("Solved: every check passes")).toBeVisible();
});

test("a build is drawn on the canvas", async ({ lab, page }) => {
  await page.goto("./#/learn/first-topology");
  await lab.press("Add exchange");
  await page.getByRole("combobox", { name: "Type", exact: true }).selectOption("fanout");
  await lab.press("Add queue", "Add queue");
  await lab.link("shop", "exchange-1");
  for (const [queue, consumer] of [["queue-1", "packer"], ["queue-2", "mailer"]]) {
    await lab.link("exchange-1", queue);
    await lab.link(queue, consumer);
  }
  await lab.press("Broker");
  await expect(lab.button("Restart broker")).toBeVisible();
  await lab.press("Close the inspector", "Start again");
  await expect(lab.node("queue-1")).toBeHidden();
  await lab.press("Undo");
  await lab.shows("Queue queue-1: 0 ready");
  await page.reload();
  await lab.press("Check");
  await expect(page.getByText("Solved: every check passes")).toBeVisible();
  await lab.press("Open in sandbox");
  await expect(page.getByRole("heading", { name: "Sandbox" })).toBeVisible();
  await lab.shows("Exchange exchange-1: fanout");
});

test("a teacher's lesson opens from a file and from its link, and its text stays text", async ({ lab, page, browser }) => {
  const lesson = await read("../../lessons/first-message.json");
  lesson.title = "<img src=x onerror=alert(1)>";
  lesson.text = "[a link](https://example.com) <script>alert(1)</script> ![](x.png)";
  await page.goto("./#/learn");
  const open = (text) =>
    page.getByLabel("Open your own lesson").setInputFiles({ name: "mine.json", mimeType: "application/json", buffer: Buffer.from(text) });
  await open("{ \"version\": 1,\n oops");
  await expect(page.getByRole("alert").filter({ hasText: "line 2" })).toBeVisible();
  await open(JSON.stringify(lesson));
  await expect(page.getByRole("article")).toContainText("<script>alert(1)</script>");
  await expect(page.getByRole("article").locator("img, script, a")).toHaveCount(0);

  await lab.press("Share");
  const pupil = await (await browser.newContext()).newPage();
  await pupil.goto(await lab.box("Link").inputValue());
  await expect(pupil.getByRole("heading", { name: lesson.title })).toBeVisible();
});

test("a term shows its meaning, and a surprise links to its lesson", async ({ lab, page }) => {
  await page.goto("./#/learn/first-message");
  await lab.press("exchange");
  await page.getByRole("link", { name: "Glossary" }).click();
  await expect(page.getByRole("heading", { name: "Glossary" })).toBeVisible();

  await lab.openFast("routing");
  await lab.send("debug");
  await page.getByRole("link", { name: "Lesson on this", exact: true }).click();
  await expect(page).toHaveURL(/#\/learn\/mandatory$/);
});

test("presenter mode hides the panel and the preview, and takes a clicker", async ({ lab, page }) => {
  await lab.open("topic");
  await expect(page.locator(".link.matched")).not.toHaveCount(0);
  await page.getByRole("button", { name: /^Present/ }).click();
  await expect(page.getByRole("tab", { name: "Settings" })).toBeHidden();
  await expect(page.locator(".preview")).toBeHidden();
  await expect(lab.button("Send")).toBeInViewport();
  await expect(page.locator(".link.matched")).toHaveCount(0);
  await page.keyboard.press("PageDown");
  await expect(lab.narration).toContainText("publishes");
  await expect(page.locator(".link.matched")).toHaveCount(0);
  await lab.press("Leave presenter mode");
  await expect(page.getByRole("tab", { name: "Settings" })).toBeVisible();
});

test("the snippet under Share embeds the run in another page", async ({ lab, page, host }) => {
  await lab.openFast("simple");
  await lab.run("Send");
  await lab.press("Share");
  await page.getByText("Embed in a page").click();
  const snippet = await lab.box("HTML to embed").inputValue();
  await page.goto(host.publish("/blog/", new Map([["index.html", snippet]])));
  const frame = page.frameLocator("iframe");
  await expect(frame.locator('[aria-label*=": 1 received,"]')).toBeVisible();
  await expect(frame.getByRole("button", { name: "Step", exact: true })).toBeInViewport();
  await expect(frame.getByRole("navigation")).toBeHidden();
});

test("a finding links to its lesson", async ({ lab, page }) => {
  await page.goto("./#/learn/inside-words");
  await lab.press("Open in sandbox");
  await page.getByRole("tab", { name: "Findings" }).click();
  const finding = page.getByRole("listitem").filter({ hasText: "user#" });
  await expect(finding.getByRole("link", { name: "Lesson on this" })).toHaveAttribute("href", "#/learn/inside-words");
});

test("a teacher's brackets stay, any whole number is a guess, and each reason comes once", async ({ lab, page }) => {
  await page.goto("./#/learn");
  const buffer = await readFile(new URL("../fixtures/lessons/valid-with-brackets.json", import.meta.url));
  await page.getByLabel("Open your own lesson").setInputFiles({ name: "mine.json", mimeType: "application/json", buffer });
  await expect(page.getByRole("article")).toContainText("Body is [1, 2, 3] and args[0], see note [2].");
  await expect(lab.button("Queue")).toBeVisible();
  await lab.fast();
  await lab.press("Run it", "Next question");
  await guess(lab, "70000");
  await expect(page.getByText("You said 70000; the broker says 2")).toBeVisible();
  const reasons = await page.locator(".reasons li").allTextContents();
  expect(reasons).toHaveLength(2);
  expect(reasons[0]).not.toEqual(reasons[1]);
});

test("an attempt that was stored on 4.2 opens on 4.3, and Check names the queue that is refused there", async ({ lab, page }) => {
  await page.goto("./#/learn");
  await page.evaluate((items) => Object.assign(localStorage, items), await read("../fixtures/attempts-v1.json"));
  await page.goto("./#/learn/first-topology");
  await page.reload();
  await lab.press("Check");
  await expect(page.getByRole("article")).toContainText("queue-2 is neither durable nor exclusive");
  await lab.node("queue-2").click();
  await page.getByRole("checkbox", { name: "durable" }).check();
  await lab.press("Check");
  await expect(page.getByText("Solved: every check passes")).toBeVisible();
});

for (const [width, height] of [[1280, 720], [390, 844]]) {
  test(`at ${width} px the verdict comes into view with its reason`, async ({ lab, page }) => {
    await page.setViewportSize({ width, height });
    await page.goto("./#/learn/channels");
    for (const question of [1, 2, 3]) {
      if (question > 1) await lab.press("Next question");
      await lab.press("Run it");
      await expect(page.locator(".canvas")).toBeInViewport({ ratio: 0.99 });
      await expect(page.locator(".outcome")).toBeInViewport({ ratio: 0.99, timeout: 20_000 });
      await expect(page.locator(".explanation")).toBeInViewport({ ratio: 0.95 });
    }
  });
}

test("a closed channel is told in full, on a phone and when presenting, with no link to the open lesson", async ({ lab, page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await page.goto("./#/learn/channels");
  await page.getByRole("checkbox").first().check();
  await lab.run("Run it", "Run to the end");
  await lab.shows("Producer shop: 1 sent, channel closed");
  await expect(page.getByRole("link", { name: "Lesson on this" })).toHaveCount(0);
  const hiddenHeight = () => lab.narration.evaluate((it) => it.scrollHeight - it.parentElement.clientHeight);
  expect(await hiddenHeight()).toBeLessThanOrEqual(1);
  await page.getByRole("button", { name: /^Present/ }).click();
  await expect(lab.narration).toBeInViewport({ ratio: 1 });
  expect(await hiddenHeight()).toBeLessThanOrEqual(1);
});
