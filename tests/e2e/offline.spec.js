// The service worker: the site without its host, and one release after another.
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";

import { builtSite } from "./host.js";
import { expect, test, Workbench } from "./workbench.js";

test.use({ serviceWorkers: "allow" });

const OLD_TITLE = "Where a message waits";
const NEW_TITLE = "Where a message rests";
const site = await builtSite();
const folderOf = (release) => String(release.get("index.html")).match(/release-\w+/)[0];

/** As scripts/pack.sh would make it, after one lesson has been retitled. */
function nextRelease() {
  const [folder, next] = [folderOf(site), "release-next"];
  const lesson = String(site.get(`${folder}/lessons/first-message.json`));
  const retitled = lesson.replace(OLD_TITLE, NEW_TITLE);
  const digest = (text) => createHash("sha256").update(text).digest("base64");
  const release = new Map([...site].map(([path, contents]) => [path.replace(folder, next), contents]));
  release.set(`${next}/lessons/first-message.json`, retitled);
  for (const path of ["index.html", "service-worker.js"]) {
    release.set(path, String(site.get(path)).replaceAll(folder, next).replace(digest(lesson), digest(retitled)));
  }
  return release;
}

/** Opens the address, and waits until the site is kept. */
async function visit(page, address) {
  await page.goto(address);
  await page.waitForFunction(() => navigator.serviceWorker.controller?.scriptURL === new URL("service-worker.js", location).href);
}

const cacheNames = (page) => page.evaluate(() => caches.keys());
const news = (page) => page.getByText("A new version is ready");
const title = (page) => page.getByRole("heading", { level: 1 });
const comeBackTo = (page) => page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));

test("after one visit every screen works without the host, even one that redirects index.html", async ({ lab, page, host }) => {
  host.redirectsIndex = true;
  host.headers = { "Cache-Control": "no-store", "Content-Security-Policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" };
  delete host.types[".wasm"];
  const address = host.publish("/lab/", site);
  await visit(page, address);
  await expect(news(page)).toBeHidden();
  expect(host.asked.filter((path) => path.includes("/api/"))).toEqual([]);
  await host.stop();

  await page.goto(`${address}#/topics`);
  await expect(lab.box("Add key")).toBeVisible();
  await page.goto(`${address}index.html?lang=en#/pattern/rpc`);
  await lab.step();
  await page.goto(`${address}#/learn`);
  const [example] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: "Download an example" }).click()]);
  expect(await readFile(await example.path())).toEqual(site.get(`${folderOf(site)}/lessons/first-message.json`));
  await page.goto(`${address}#/learn/first-message`);
  await expect(title(page)).toHaveText(OLD_TITLE);
  await lab.press("Open in sandbox");
  await lab.shows("Queue to-pack: 0 ready");
});

test("nothing is fetched for later until the page runs", async ({ page, host }) => {
  const release = host.holdBack(".wasm", 1000);
  await page.goto(`${host.publish("/", site)}#/topics`, { waitUntil: "commit" });
  await expect(page.getByRole("progressbar")).toHaveJSProperty("value", 1000);
  expect(host.asked).not.toContain("/service-worker.js");
  release();
  await expect.poll(() => host.asked).toContain("/service-worker.js");
});

test("a new release waits for a press, keeps all work, and leaves an open tab its own files", async ({ lab, page, context, host }) => {
  const address = host.publish("/lab/", site);
  await visit(page, `${address}#/learn/zero-words`);
  await page.locator(".link .label", { hasText: "parcel.#" }).click();
  await lab.box("Binding key").fill("parcel.#.*");
  await lab.press("Check");
  await expect(page.getByText("Solved: every check passes")).toBeVisible();

  const old = new Workbench(await context.newPage());
  await old.page.goto(`${address}?lang=zh#/pattern/simple`);
  await old.page.locator(".transport .step").click();
  await expect(old.page.getByRole("slider")).toHaveValue("1");

  await page.goto(`${address}#/sandbox`);
  host.publish("/lab/", nextRelease());
  await comeBackTo(page);
  await expect(news(page)).toBeVisible();
  await lab.press("Add queue");
  await Promise.all([page.waitForEvent("load"), lab.press("Reload")]);
  await lab.shows("Queue queue-1: 0 ready");
  await expect(news(page)).toBeHidden();
  await page.goto(`${address}#/learn`);
  await expect(page.getByText("1 of 40 finished")).toBeVisible();
  await page.goto(`${address}#/learn/first-message`);
  await expect(title(page)).toHaveText(NEW_TITLE);

  await expect(old.page.getByText("新版本已就绪")).toBeVisible();
  await old.press("稍后", "English");
  await expect(news(old.page)).toBeHidden();
  await expect(old.page.getByRole("slider")).toHaveValue("1");
  await host.stop();
  await old.page.evaluate(() => (location.hash = "#/learn/first-message"));
  await expect(title(old.page)).toHaveText(OLD_TITLE);

  await old.page.close();
  await page.reload();
  await expect(title(page)).toHaveText(NEW_TITLE);
  await expect.poll(() => cacheNames(page)).toEqual([expect.stringContaining("release-next")]);
});

for (const [fault, spoil] of [
  ["lacks a file", (release) => release.delete("release-next/web_bg.wasm")],
  ["has a file cut short", (release) => release.set("release-next/lessons/star.json", "{")],
  ["still has the old page", (release) => release.set("index.html", site.get("index.html"))],
]) {
  test(`while the host ${fault} the old release stays, and the next visit after that gets the new`, async ({ page, host }) => {
    host.headers = { "Cache-Control": "no-cache" };
    const address = `${host.publish("/", site)}#/learn/first-message`;
    await visit(page, address);
    const spoilt = nextRelease();
    spoil(spoilt);
    host.publish("/", spoilt);
    const outcome = await page.evaluate(async () => {
      const { installing } = await (await navigator.serviceWorker.ready).update();
      await new Promise((resolve) => installing.addEventListener("statechange", resolve));
      return installing.state;
    });
    expect(outcome).toBe("redundant");
    await expect(news(page)).toBeHidden();

    host.publish("/", nextRelease());
    await page.reload();
    await expect(news(page)).toBeVisible();
    await expect(title(page)).toHaveText(OLD_TITLE);
    await page.goto("about:blank");
    await page.goto(address);
    await expect(title(page)).toHaveText(NEW_TITLE);
  });
}

test("two copies on one origin, one inside the other, keep to their own caches", async ({ page, host }) => {
  host.headers = { "Cache-Control": "no-store" };
  const [outer, inner] = [host.publish("/", site), host.publish("/beta/", nextRelease())];
  for (const address of [outer, inner, outer, inner]) await visit(page, address);
  await host.stop();
  for (const [address, expected] of [[outer, OLD_TITLE], [inner, NEW_TITLE]]) {
    await page.goto(`${address}#/learn/first-message`);
    await expect(title(page)).toHaveText(expected);
    await expect(news(page)).toBeHidden();
  }
  expect(await cacheNames(page)).toHaveLength(2);
});

test("a cache that something else has cleared is filled again", async ({ lab, page, host }) => {
  host.headers = { "Cache-Control": "no-store" };
  await visit(page, host.publish("/", site));
  await page.evaluate(async () => Promise.all((await caches.keys()).map((name) => caches.delete(name))));
  await page.reload();
  await expect.poll(() => page.evaluate(async () => Boolean(await caches.match("index.html")))).toBe(true);
  await host.stop();
  await page.reload();
  await lab.shows("Producer shop: 1 sent");
});
