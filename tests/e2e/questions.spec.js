// A large topology, its findings, and the questions about keys.
import { readFile } from "node:fs/promises";
import { expect, test } from "./workbench.js";

const upTo = (count, make) => Array.from({ length: count }, (_, number) => make(number));
const node = (page, name) => page.getByRole("img", { name: new RegExp(`^${name}:`) });

const LARGE = {
  version: 1,
  vhosts: upTo(2, (it) => ({ name: `v${it}` })),
  exchanges: upTo(10, (it) => ({ name: `x${it}`, vhost: `v${it % 2}`, type: "topic" })),
  queues: upTo(300, (it) => ({ name: `q${it}`, vhost: `v${it % 2}` })),
  bindings: upTo(300, (it) => ({ vhost: `v${it % 2}`, source: `x${it % 10}`, destination: `q${it}`, routing_key: `k${it}.*` })),
};

const SHOP = {
  version: 1,
  exchanges: [{ name: "events", type: "topic" }, { name: "docs", type: "headers", internal: true }],
  queues: [{ name: "paid", arguments: { "x-dead-letter-exchange": "gone" } }, { name: "pdf" }],
  bindings: [
    { source: "events", destination: "paid", routing_key: "order*" },
    { source: "events", destination: "docs", destination_type: "exchange", routing_key: "doc.#" },
    { source: "docs", destination: "pdf", arguments: { format: "pdf" } },
  ],
};

async function open(page, scenario) {
  await page.goto("./#/sandbox");
  const buffer = Buffer.from(JSON.stringify(scenario));
  await page.getByLabel("Import", { exact: true }).setInputFiles({ name: "mine.json", mimeType: "application/json", buffer });
}

test("one queue of many is found, focused on and run", async ({ lab, page }) => {
  await open(page, LARGE);
  await page.getByRole("combobox", { name: "Virtual host shown" }).selectOption("v0");
  await expect(page.getByText("155 of 310 nodes")).toBeVisible();
  await page.getByRole("combobox", { name: "Find by name" }).fill("q257");
  await page.getByRole("option", { name: /hidden now/ }).click();
  await expect(node(page, "Queue q257")).toBeFocused();

  await page.keyboard.press("f");
  await expect(page.getByText("2 of 310 nodes")).toBeVisible();
  await lab.press("Consume here");
  await node(page, "Exchange x7").click();
  await lab.press("Publish here");
  await page.getByRole("combobox", { name: "Speed" }).selectOption("8");
  await lab.run("Send");
  await lab.shows("Consumer consumer-1: 1 received");

  await lab.press("Show the rest");
  await expect(page.getByText("157 of 312 nodes")).toBeVisible();
  await expect(node(page, "Queue q257")).toBeInViewport();
});

test("the exported picture has what is out of view too", async ({ lab, page }) => {
  await open(page, LARGE);
  await expect(page.getByText("310 nodes")).toBeVisible();
  await expect(node(page, "Queue q0")).toHaveCount(0);
  await lab.press("Export");
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: "SVG" }).click()]);
  const svg = await readFile(await download.path(), "utf8");
  expect([svg.match(/<title>q\d+: durable</g).length, svg.match(/<title>k\d+\.\*</g).length]).toEqual([300, 300]);
  await expect(node(page, "Queue q0")).toHaveCount(0);
});

test("a finding leads to its place, and goes when that is mended", async ({ lab, page }) => {
  await open(page, SHOP);
  await page.getByRole("tab", { name: "Findings" }).click();
  await expect(page.getByText("1 error, 1 warning, 0 notes")).toBeVisible();
  await lab.press("Show binding events → paid", "Delete");
  await expect(page.getByText("1 error, 0 warnings, 0 notes")).toBeVisible();
});

test("findings that differ only in a name are one entry, which leads to each", async ({ lab, page }) => {
  await open(page, { version: 1, exchanges: upTo(13, (it) => ({ name: `x${it}`, type: "topic" })) });
  await page.getByRole("tab", { name: "Findings" }).click();
  await expect(page.getByRole("group", { name: "What looks wrong" }).getByRole("listitem")).toHaveCount(1);
  await lab.press("Show all 12", "Show exchange x9");
  await expect(lab.box("Name")).toHaveValue("x9");
});

test("all the keys of a queue can be listed, with the dead letters that reach it", async ({ lab, page }) => {
  await open(page, {
    version: 1,
    exchanges: [{ name: "x", type: "direct" }],
    queues: [{ name: "q" }, { name: "jobs", arguments: { "x-dead-letter-exchange": "x", "x-dead-letter-routing-key": "k7" } }],
    bindings: upTo(150, (it) => ({ source: "x", destination: "q", routing_key: `k${it}` })),
  });
  await node(page, "Queue q").click();
  await page.getByText("Which keys reach this queue?").click();
  const answer = page.getByRole("group", { name: "Which keys reach this queue?" });
  await expect(answer).toContainText("Dead letters from jobs come this way, with k7.");
  await lab.press("Show all 150");
  await expect(answer.getByText(/^Exactly k\d+\.$/)).toHaveCount(150);
});

test("a queue beyond an exchange of unknown type is not marked as missed", async ({ page }) => {
  await open(page, {
    version: 1,
    exchanges: [{ name: "x", type: "unknown", unknown_type: "x-random" }],
    queues: [{ name: "beyond" }, { name: "apart" }],
    bindings: [{ source: "x", destination: "beyond" }],
  });
  await node(page, "Exchange x").click();
  await page.getByText("Where does this key go?").click();
  const answer = page.getByRole("group", { name: "Where does this key go?" });
  await expect(answer.getByRole("option")).toHaveText(["? beyond", "✕ apart"]);
  await expect(answer.getByRole("paragraph").filter({ hasText: "The way leads through x" }).locator("../..")).toContainText("?");
});

test("declaring a queue that an import left out restores its binding, until Undo", async ({ lab, page }) => {
  const binding = { source: "amq.topic", destination: "q", destination_type: "queue", routing_key: "a.*" };
  await open(page, { bindings: [binding] });
  await page.getByRole("tab", { name: "Findings" }).click();
  await expect(page.getByText("1 error, 0 warnings")).toBeVisible();
  await expect(page.getByText("1 thing does not add up")).toBeVisible();
  await node(page, "Queue q").click();
  await lab.press("Declare it");
  await lab.shows("Queue q: 0 ready");
  await expect(page.getByText(/1 error, 0 warnings|does not add up/)).toHaveCount(0);
  await page.locator("summary", { hasText: "Links" }).click();
  await expect(page.getByRole("button", { name: "amq.topic → q" })).toBeVisible();
  await lab.press("Undo");
  await lab.shows("Queue q: not on the broker");
  await lab.fileMenu.click();
  await page.getByRole("button", { name: /^Report \(/ }).click();
  const report = page.getByRole("dialog", { name: "Import report" });
  await report.getByRole("button", { name: "Declare it" }).click();
  await expect(report).not.toContainText("there is no queue q");
});

test("keys are asked about with no producer", async ({ lab, page }) => {
  await open(page, SHOP);
  await node(page, "Queue pdf").click();
  await page.getByText("Which keys reach this queue?").click();
  await expect(page.getByText('Keys that match the pattern doc.#, with the header format="pdf". By way of docs.')).toBeVisible();

  await node(page, "Exchange events").click();
  await page.getByText("Where does this key go?").click();
  const answer = page.getByRole("group", { name: "Where does this key go?" });
  await lab.box("Key to try").fill("doc.new");
  await answer.getByRole("combobox", { name: "Queue to explain" }).selectOption("✕ pdf");
  await expect(answer).toContainText("format is missing");
  await answer.getByText("With headers").click();
  await answer.getByLabel("Header name").fill("format");
  await answer.getByRole("textbox", { name: /value/i }).fill("pdf");
  await answer.getByRole("button", { name: "Add header" }).click();
  await expect(answer).toContainText("It reaches 1 queue: pdf.");
});

test("a queue that is declared while the run is rewound gets its binding, and keeps it after a reload", async ({ lab, page }) => {
  await open(page, { bindings: [{ source: "amq.fanout", destination: "q", destination_type: "queue", routing_key: "" }] });
  await node(page, "Exchange amq.fanout").click();
  await lab.press("Publish here");
  await lab.fast();
  await lab.run("Send");
  await lab.press("Back");
  await node(page, "Queue q").click();
  await lab.press("Declare it");
  await lab.run("Play");
  await lab.shows("Queue q: 1 ready");
  await page.reload();
  await expect(node(page, "Queue q")).toHaveAccessibleName(/\d ready/);
  await page.getByRole("tab", { name: "Findings" }).click();
  await expect(page.getByRole("group", { name: "What looks wrong" })).toContainText(/0 errors|Nothing found|no findings/);
});

test("the import's report offers to declare a missing exchange too", async ({ lab, page }) => {
  await open(page, { rabbit_version: "4.2.0", queues: [{ name: "q", durable: true }], bindings: [{ source: "x", destination: "q", destination_type: "queue", routing_key: "k" }] });
  await page.getByRole("button", { name: /report/i }).click();
  await lab.press("Declare it", "Close");
  await lab.shows("Exchange x: direct");
  await expect(page.locator(".link .label")).toContainText("k");
});
