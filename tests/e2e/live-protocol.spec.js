// The Protocol tab of a live run, with the real command and a real client.
import { audit } from "./audit.js";
import { test } from "./broker.js";
import { expect } from "./workbench.js";

const method = (page, name) => page.getByRole("list", { name: "AMQP methods" }).getByRole("button", { name: `${name}:` });

async function openProtocol(lab, broker) {
  await lab.page.goto(broker.page);
  await expect(lab.page.getByRole("group", { name: "Connection to the broker" })).toHaveText("Live");
  await lab.fast();
  await lab.page.getByRole("tab", { name: "Protocol" }).click();
}

test("it has a program's own frames without its password, and opens a body of 16 MiB", async ({ lab, page, broker }) => {
  await openProtocol(lab, broker);
  const channel = await broker.connect("sender");
  await method(page, "connection.start-ok").click();
  const frames = page.getByRole("dialog");
  await expect(frames).toContainText("amqplib");
  await expect(frames.getByRole("row", { name: "response" })).toContainText("made-up-password");
  await frames.getByRole("button", { name: "Close" }).click();
  await expect(page.getByText("Heartbeats and refused frames are not logged")).toBeVisible();

  channel.sendToQueue("nowhere", Buffer.alloc(16 * 1024 * 1024, "x"));
  await method(page, "basic.publish").click();
  await expect(frames.getByRole("table")).toHaveCount(8);
  await frames.getByRole("button", { name: "Show more (131 frames in all)" }).click();
  await expect(frames.getByRole("table")).toHaveCount(16);
  await audit(page, "the frames of a large message");
});
