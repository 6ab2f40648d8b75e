// A smoke test of every screen in Firefox.
import { expect, test as base } from "@playwright/test";

import { Firefox } from "./firefox.js";
import { builtSite, Host } from "./host.js";

const test = base.extend({
  firefox: [
    // eslint-disable-next-line no-empty-pattern
    async ({}, use) => {
      const firefox = await Firefox.start();
      await use(firefox);
      await firefox.driver.quit();
    },
    { scope: "worker", timeout: 90_000 },
  ],
  // Each test has an origin of its own, so it starts with nothing stored.
  host: async ({ firefox }, use) => {
    const host = await new Host().start();
    host.publish("/lab/", await builtSite());
    await use(host);
    await host.stop();
    expect(firefox.takeErrors()).toEqual([]);
  },
  open: ({ firefox, host }, use) => use((route) => firefox.driver.get(`${host.origin}/lab/#/${route}`)),
});

// One browser for all of them.
test.describe.configure({ mode: "default" });

test("each of the six patterns delivers", async ({ firefox, open }) => {
  for (const [pattern, ...labels] of [
    ["simple", "Consumer receiver: 1 received"],
    ["work", "Consumer worker-1: 1 received", "Consumer worker-2: 0 received"],
    ["pubsub", "Consumer phone: 1 received", "Consumer archive: 1 received"],
    ["routing", "Consumer pager: 1 received", "Consumer log-writer: 1 received"],
    ["topic", "Consumer painter: 1 received", "Consumer vet: 1 received"],
    ["rpc", "Producer client-1: 1 sent, 1 answered"],
  ]) {
    await open(`pattern/${pattern}`);
    await firefox.find(`//nav/a[@aria-current and contains(@href, "${pattern}")]`);
    await firefox.fast();
    await firefox.press("Send");
    await firefox.shows(...labels);
  }
});

test("the wildcard lab answers", async ({ firefox, open }) => {
  await open("topics");
  await firefox.press("Clear");
  await firefox.enter("Add pattern", "stock.*");
  await firefox.enter("Add key", "stock");
  await firefox.enter("Add key", "stock.up");
  await firefox.shows("stock does not match stock.*", "stock.up matches stock.*");
});

test("a topology is drawn in the sandbox, runs, and is kept", async ({ firefox, open }) => {
  await open("sandbox");
  await firefox.fast();
  for (const [kind, name] of [["producer", "shop"], ["exchange", "events"], ["queue", "europe"]]) {
    await firefox.press(`Add ${kind}`);
    await firefox.enter("Name", name);
  }
  await firefox.link("shop", "events");
  await firefox.link("events", "europe");
  await firefox.enter("Binding key", "eu");
  await firefox.enter("Routing key", "eu");
  await firefox.shows("Queue europe: 1 ready");
  await firefox.reopen();
  await firefox.shows("Exchange events: direct");
});

test("a lesson is played, without the host once it has been visited", async ({ firefox, host, open }) => {
  await open("pattern/simple");
  await expect.poll(() => firefox.driver.executeScript("return navigator.serviceWorker.controller !== null")).toBe(true);
  await host.stop();
  await firefox.reopen();
  await open("learn/first-message");
  await firefox.says("Where a message waits");
  await firefox.fast();
  await firefox.enter("Your guess", "3");
  await firefox.says("Right: 3");
});
