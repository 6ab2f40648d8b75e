// Searching and filtering the list of events.
import { expect, test } from "./workbench.js";

const rows = (lab) => lab.log.getByRole("listitem");

test("events are searched beyond those that are listed, and filtered by the selection", async ({ lab, page }) => {
  const scenario = {
    version: 1,
    queues: [{ name: "jobs" }],
    producers: [{ name: "boss", rate: { every_ms: 10, batches: 1000 }, samples: [{ routing_key: "jobs" }] }],
    consumers: [{ name: "worker", queues: ["jobs"], work_ms: 1 }],
  };
  await page.goto("./#/sandbox");
  await page.getByLabel("Import", { exact: true }).setInputFiles({ name: "long.json", mimeType: "application/json", buffer: Buffer.from(JSON.stringify(scenario)) });
  await lab.shows("Producer boss: 0 sent");
  await lab.press("Run to the end");
  await lab.shows("Consumer worker: 1000 received");
  await lab.rest();
  await lab.showTab("Events");
  await lab.box("Search events").pressSequentially("Publishes message 7 to");
  await expect(rows(lab)).toHaveText([/boss publishes message 7 to/]);

  await lab.press("Inspect message 7");
  await lab.box("Search events").fill("");
  await page.getByRole("checkbox", { name: "Only message 7" }).check();
  await lab.node("worker").click();
  await page.getByRole("checkbox", { name: "Only worker" }).check();
  await expect(rows(lab).first()).toContainText(/message 7 to worker/i);
  await lab.node("boss").click();
  await expect(rows(lab)).toHaveText([/boss publishes message 7 to/]);
  await lab.log.press("ArrowUp");
  await expect(lab.narration).toContainText("boss publishes message 7 to");

  await lab.box("Search events").fill("no such words");
  await expect(lab.log).toHaveText("No event of this run matches.");
});

test("a pattern page filters by the node that was clicked", async ({ lab, page }) => {
  await lab.openFast("simple");
  await lab.run("Send");
  await page.getByRole("button", { name: /events/i, expanded: false }).click();
  await lab.node("sender").click();
  await page.getByRole("checkbox", { name: "Only sender" }).check();
  await expect(rows(lab)).toHaveText([/sender publishes/]);
});
