// The timeline: Step, Back, the slider, the event list and the keyboard.
import { expect, test } from "./workbench.js";

for (const pattern of ["simple", "work", "pubsub", "routing", "topic", "rpc"]) {
  test(`${pattern}: Back restores each earlier step exactly`, async ({ lab, page }) => {
    await lab.openFast(pattern);
    // What has fallen, what moves and what is lit are all in the markup of the picture.
    const sight = async () => [
      await lab.narration.textContent(),
      await page.getByRole("group", { name: "Diagram" }).evaluate((picture) =>
        [...picture.querySelectorAll("*")].map((element) => [
          element.childElementCount || element.textContent,
          [...element.attributes].map(({ name, value }) => `${name}=${value}`).sort(),
        ]),
      ),
    ];
    const seen = [await sight()];
    for (let step = 0; step < 16; step++) {
      await lab.step();
      seen.push(await sight());
    }
    expect(new Set(seen.map(([sentence]) => sentence)).size).toBe(17);
    for (const earlier of seen.reverse().slice(1)) {
      await lab.press("Back");
      expect(await sight()).toEqual(earlier);
    }
  });
}

test("the slider and the event list go to any step, and acting there forks the run", async ({ lab, page }) => {
  await lab.openFast("routing");
  await lab.send("info");
  await page.getByRole("slider", { name: "Timeline" }).fill("3");
  await lab.shows("Queue journal: 1 ready, 0 unacked");
  await lab.unfoldEvents();
  await lab.press("Go to event 5");
  await lab.shows("Queue journal: 0 ready, 1 unacked");

  await lab.press("Go to event 1", "Remove the binding of journal with info");
  await expect(page.getByText("the 6 later steps were discarded")).toBeVisible();
  await lab.run("Play");
  await expect(lab.narration).toContainText("drops message 1");
  await expect(lab.log.getByRole("listitem")).toHaveCount(3);
});

test("after Pause, Send only queues the message", async ({ lab, page }) => {
  await lab.open("simple");
  await lab.press("Send", "Pause", "Send");
  await expect(page.getByText("The run is paused")).toBeVisible();
  await lab.shows("Producer sender: 2 sent", "Consumer receiver: 0 received");
  await expect(lab.button("Play")).toBeVisible();
});

test("Reset keeps the settings, and Restore example does not", async ({ lab, page }) => {
  await lab.openFast("work");
  await lab.run("Add worker", "Send");
  await lab.press("Reset");
  await lab.shows("Producer web-app: 0 sent", "Consumer worker-3: 0 received");
  await page.getByText("More settings").click();
  await lab.press("Restore example");
  await expect(page.getByRole("img", { name: /^Consumer/ })).toHaveCount(2);
});

test("shortcuts work, except while typing", async ({ lab, page }) => {
  await lab.open("topic");
  const slider = page.getByRole("slider", { name: "Timeline" });
  for (const key of ["ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"]) await page.keyboard.press(key);
  await expect(slider).toHaveValue("2");
  await page.keyboard.press("Space");
  await expect(lab.button("Pause")).toBeVisible();
  await page.keyboard.press("r");
  await lab.shows("Producer zoo-keeper: 0 sent");

  await lab.box("Routing key").fill("");
  await page.keyboard.type("s r");
  await lab.box("Routing key").dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await expect(lab.box("Routing key")).toHaveValue("s r");
  await expect(slider).toHaveValue("0");
  await lab.box("Routing key").blur();
  await page.keyboard.press("s");
  await lab.shows("Producer zoo-keeper: 1 sent");
});

test("Space pauses after a click on Send, and presses a button that Tab led to", async ({ lab, page }) => {
  await lab.open("simple");
  await lab.press("Send");
  await page.keyboard.press("Space");
  await expect(lab.button("Play")).toBeVisible();
  await lab.shows("Producer sender: 1 sent", "Consumer receiver: 0 received");
  await lab.box("Body").click();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Space");
  await lab.shows("Producer sender: 2 sent");
});

test("at rest the page asks for no frames", async ({ lab, page }) => {
  await page.addInitScript(() => {
    const request = window.requestAnimationFrame;
    window.framesAskedFor = 0;
    window.requestAnimationFrame = (callback) => (window.framesAskedFor++, request(callback));
    window.afterFrames = (count) => (count ? new Promise(request).then(() => window.afterFrames(count - 1)) : window.framesAskedFor);
  });
  await lab.openFast("simple");
  await lab.run("Send");
  const atRest = await page.evaluate(() => window.afterFrames(1));
  expect(atRest).toBeGreaterThan(0);
  expect(await page.evaluate(() => window.afterFrames(10))).toBe(atRest);
});
