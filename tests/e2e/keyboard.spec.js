// The page by keyboard alone, and what a screen reader would hear.
import { fileURLToPath } from "node:url";

import { expect, test } from "./workbench.js";

const list = (page) => page.getByRole("dialog", { name: "Keyboard shortcuts" });
const heading = (page) => page.getByRole("heading", { level: 1 });
const timeline = (page) => page.getByRole("slider", { name: "Timeline" });

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function tabTo(page, target) {
  for (let stops = 0; stops < 80; stops++) {
    if (await target.evaluate((it) => it === document.activeElement)) return;
    await page.keyboard.press("Tab");
  }
  throw new Error(`Tab never came to ${target}`);
}

async function openExample(lab, name) {
  await lab.page.goto("./#/sandbox");
  await lab.fast();
  const file = fileURLToPath(new URL(`../../scenarios/${name}.json`, import.meta.url));
  await lab.page.getByLabel("Import", { exact: true }).setInputFiles(file);
  await expect(lab.page.locator(".node").first()).toBeVisible();
}

/** Gives a function that tells what has been added to a live region that was on, since it was last called. */
async function listen(page) {
  await page.evaluate(() => {
    globalThis.heard = [];
    new MutationObserver((changes) => {
      const regions = changes
        .filter((it) => it.type === "characterData" || it.addedNodes.length > 0)
        .map(({ target }) => (target.closest ? target : target.parentElement))
        .map((it) => it?.closest("[aria-live], [role=status], [role=log], [role=alert], output"));
      for (const it of new Set(regions)) if (it && it.ariaLive !== "off") globalThis.heard.push(it.textContent);
    }).observe(document.body, { subtree: true, childList: true, characterData: true });
    addEventListener("focusin", () => globalThis.heard.push("(the focus moves)"));
  });
  return () => page.evaluate(() => globalThis.heard.splice(0));
}

test("? lists the shortcuts of the screen, and Escape gives the focus back", async ({ lab, page }) => {
  for (const [address, own, foreign] of [
    ["pattern/work", "Play or pause", "In the diagram"],
    ["topics", "On a cell", "Play or pause"],
    ["sandbox", "In the console", "On a cell"],
    ["learn", "Show this list", "Play or pause"],
    ["learn/first-message", "Pick the node", "Duplicate"],
    ["learn/first-message", "Play or pause", "Send"],
    ["learn/zero-words", "Duplicate", "In the console"],
  ]) {
    await page.goto("about:blank");
    await page.goto(`./#/${address}`);
    await expect(heading(page)).toBeVisible();
    await press(page, "Tab", "Enter", "?");
    await expect(list(page)).toContainText(own);
    await expect(list(page)).not.toContainText(foreign);
    await press(page, "Escape");
    await expect(heading(page)).toBeFocused();
  }
  await lab.press("中文", "键盘快捷键");
  await expect(page.getByRole("dialog", { name: "键盘快捷键" })).toContainText("播放或暂停");
  await lab.press("关闭列表");
  await expect(lab.button("键盘快捷键")).toBeFocused();
});

test("keys do nothing while they are typed or composed, or behind the list", async ({ lab, page }) => {
  await lab.open("topic");
  await lab.box("Routing key").fill("");
  await page.keyboard.type("?sm");
  await expect(lab.box("Routing key")).toHaveValue("?sm");
  await heading(page).dispatchEvent("keydown", { key: "?", isComposing: true });
  await expect(list(page)).toBeHidden();
  await lab.press("Keyboard shortcuts");
  await press(page, "s", "ArrowRight", "Escape");
  await expect(timeline(page)).toHaveValue("0");
});

test("a key that comes just as the list closes is obeyed", async ({ lab, page }) => {
  await lab.open("simple");
  await press(page, "?");
  await list(page).evaluate((dialog) => {
    const focused = document.activeElement;
    dialog.close();
    focused.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
  });
  await expect(timeline(page)).toHaveValue("1");
});

test("shortcuts of one character can be switched off, and stay off", async ({ lab, page }) => {
  const singleKeys = list(page).getByRole("checkbox", { name: "Use shortcuts of one letter" });
  const hint = page.getByText("S send");
  await lab.open("simple");
  await press(page, "?");
  await expect(singleKeys).toBeChecked();
  await singleKeys.uncheck();
  expect(await page.evaluate(() => localStorage.getItem("amqp-lab.v1.single-keys"))).toBe("off");

  await page.reload();
  await lab.unfoldEvents();
  await expect(hint).toBeHidden();
  await press(page, "s", "?");
  await expect(singleKeys).not.toBeChecked();
  await expect(timeline(page)).toHaveValue("0");
  await press(page, "Escape", "ArrowRight");
  await expect(timeline(page)).toHaveValue("1");

  await press(page, "?");
  await singleKeys.check();
  await expect(hint).toBeVisible();
  await press(page, "Escape", "r");
  await expect(timeline(page)).toHaveValue("0");
  await press(page, "s");
  await expect(timeline(page)).not.toHaveValue("0");
});

test("a new page takes the focus at its heading, and has its own title", async ({ lab, page }) => {
  await lab.open("simple");
  for (const [link, title] of [["AMQP Lab", "See how RabbitMQ moves a message"], ["Patterns", "Simple"], ["Wildcards", "Wildcard lab"], ["Sandbox", "Sandbox"], ["Course", "Course"]]) {
    await page.getByRole("banner").getByRole("link", { name: link }).press("Enter");
    await expect(page).toHaveTitle(`${title} · AMQP Lab`);
    await expect(heading(page)).toBeFocused();
  }
  for (const link of [page.locator('main a[href="#/learn/first-message"]'), page.locator("nav .arrow").last()]) {
    const before = await page.title();
    await link.press("Enter");
    await expect(page).not.toHaveTitle(before);
    await expect(heading(page)).toBeFocused();
    await expect(page).toHaveTitle(`${await heading(page).textContent()} · AMQP Lab`);
  }
});

// A screen reader or speech input moves the focus with no key and no click.
test("a page that comes late leaves the focus where the user has put it meanwhile", async ({ lab, page }) => {
  let hold;
  const download = new Promise((resolve) => (hold = resolve));
  await page.route("**/lessons/contents.json", hold);
  const link = (name) => page.getByRole("banner").getByRole("link", { name });
  await lab.open("simple");
  await link("Course").press("Enter");
  await expect(page).toHaveTitle("Course · AMQP Lab");
  await link("Sandbox").focus();
  await (await download).continue();
  await expect(page.getByLabel("Open your own lesson")).toBeAttached();
  await expect(link("Sandbox")).toBeFocused();
});

test("a lesson keeps its title through a change of theme or language", async ({ lab, page }) => {
  await page.goto("./#/learn/first-message");
  await expect(page).toHaveTitle("Where a message waits · AMQP Lab");
  await lab.press("Use the dark theme");
  await expect(lab.button("Use the light theme")).toBeVisible();
  await expect(page).toHaveTitle("Where a message waits · AMQP Lab");
  await lab.press("中文");
  await expect(heading(page)).not.toHaveText("Where a message waits");
  await expect(page).toHaveTitle(`${await heading(page).textContent()} · AMQP Lab`);
});

test("the event list is walked, and messages are followed", async ({ lab, page }) => {
  await lab.openFast("simple");
  await lab.run("Send");
  await lab.unfoldEvents();
  const last = await timeline(page).inputValue();
  for (const [key, step] of [["Home", "0"], ["End", last], ["ArrowUp", String(last - 1)], ["Home", "0"], ["ArrowDown", "1"]]) {
    await lab.log.press(key);
    await expect(timeline(page)).toHaveValue(step);
  }
  await expect(lab.log.locator("[aria-current]").getByRole("button", { name: "Inspect message 1" })).toBeVisible();
  await press(page, "Tab", "Enter");
  await expect(page.getByRole("region", { name: "Message 1" })).toBeFocused();
  await press(page, "Escape");
  await expect(lab.log.getByRole("button", { name: "Inspect message 1" })).toBeFocused();

  await lab.press("Reset");
  await page.getByRole("checkbox", { name: "receiver is online" }).uncheck();
  await lab.rest();
  for (let sent = 0; sent < 2; sent++) await lab.run("Send");
  for (const message of [1, 2, 1]) {
    await press(page, "m");
    await expect(page.getByRole("region", { name: `Message ${message}` })).toBeFocused();
  }
});

test("the focus follows a message in the sandbox, however slowly that is drawn", async ({ lab, page }) => {
  await lab.openFast("simple");
  await lab.run("Send");
  await lab.press("Open in sandbox");
  await expect(lab.fileMenu).toBeVisible();
  await lab.showTab("Events");
  // Yew pauses whenever it finds that 16 ms have passed.
  await page.evaluate(() => {
    let now = Date.now();
    Date.now = () => (now += 17);
  });
  for (const inspector of ["not yet open", "open already"]) {
    await lab.log.getByRole("button", { name: "Inspect message 1" }).first().press("Enter");
    await expect(page.getByRole("region", { name: "Message 1" }), inspector).toBeFocused();
  }
});

test("the focus stays near a control that goes or is disabled", async ({ lab, page }) => {
  await lab.openFast("routing");
  const remove = lab.button("Remove the binding of journal with info");
  await tabTo(page, remove);
  await press(page, "Enter");
  await expect(remove).toBeHidden();
  await expect(page.getByRole("group", { name: "journal" }).locator(":focus")).toHaveCount(1);

  await lab.openFast("work");
  const add = page.getByRole("button", { name: /^Add.* worker/ });
  while (await add.isEnabled()) await add.press("Enter");
  await expect(add).toBeFocused();

  await page.goto("./#/sandbox");
  await lab.press("Add queue", "Connect to…");
  await tabTo(page, lab.button("Cancel"));
  await press(page, "Enter");
  await expect(lab.button("Cancel")).toBeHidden();
  await expect(page.getByRole("main").locator(":focus")).toHaveCount(1);
  await expect(lab.button("Delete")).not.toBeFocused();
  await lab.button("Undo").press("Enter");
  await expect(lab.button("Undo")).toBeDisabled();
  await expect(lab.button("Undo")).toBeFocused();
});

test("a link is selected and deleted, and the diagram is moved and left", async ({ lab, page }) => {
  await openExample(lab, "topic");
  const queue = lab.node("rabbits-and-lazy");
  await tabTo(page, queue);
  await expect(queue).not.toHaveCSS("outline-style", "none");
  const [x] = await lab.middle(queue);
  await press(page, "Shift+ArrowRight");
  await expect.poll(async () => (await lab.middle(queue))[0]).toBeLessThan(x);

  const heard = await listen(page);
  await press(page, "l", "l", "l", "l");
  await expect(page.locator(".link.selected .line")).toHaveCount(1);
  const links = await heard();
  expect(new Set(links).size).toBe(3);
  expect(links[3]).toBe(links[0]);
  await press(page, "F2");
  await expect(lab.box("New key")).toBeFocused();
  await press(page, "Escape", "Delete");
  await expect(page.locator(".link .label")).toHaveCount(2);
  await press(page, "Tab", "End");
  await expect(lab.button("Reset")).toBeFocused();
});

test("the lab's rows and columns are moved by their buttons", async ({ lab, page }) => {
  await page.goto("./#/topics");
  for (const [side, later] of [["Pattern", /right/], ["Key", /down/]]) {
    const text = await lab.box(`${side} 1`).inputValue();
    await lab.box(`${side} 1`).focus();
    await expect(lab.box(`${side} 1`)).toHaveAttribute("tabindex", "0");
    await press(page, "Tab", "Tab");
    for (const place of [2, 3]) {
      await press(page, "Enter");
      await expect(lab.box(`${side} ${place}`)).toHaveValue(text);
      await expect(page.getByRole("button", { name: later })).toBeFocused();
    }
    await press(page, "Shift+Tab", "Enter");
    await expect(lab.box(`${side} 2`)).toHaveValue(text);
  }
});

for (const tab of [undefined, "Events", "Protocol", "Tables", "Charts", "Console", "Code"]) {
  test(`a Step is announced, and of Play only where it stops: ${tab ?? "a pattern page"}`, async ({ lab, page }) => {
    if (tab) await openExample(lab, "work").then(() => page.getByRole("tab", { name: tab }).click());
    else await lab.openFast("work");
    await lab.button("Step").focus();
    const heard = await listen(page);
    const expectOnlyTheNarration = async () => expect(await heard()).toEqual([await lab.narration.textContent()]);
    await press(page, "ArrowRight");
    await expect(timeline(page)).toHaveValue("1");
    await expectOnlyTheNarration();

    await page.getByRole("combobox", { name: "Speed" }).dispatchEvent("pointerdown");
    await press(page, "Space", "s", "s", "s");
    await expect.poll(async () => Number(await timeline(page).inputValue())).toBeGreaterThan(4);
    await lab.rest();
    await expectOnlyTheNarration();
  });
}

test("Pause is announced, and the narration stays current while it is silent", async ({ lab, page }) => {
  await lab.open("work");
  await page.getByRole("combobox", { name: "Speed" }).selectOption("0.25");
  await page.getByText("Workers share one queue").click({ position: { x: 5, y: 5 } });
  const heard = await listen(page);
  await press(page, "Space");
  await expect(lab.narration).toContainText("publishes");
  expect(await heard()).toEqual([]);
  await press(page, "Space");
  await lab.rest();
  expect(await heard()).toEqual([await lab.narration.textContent()]);
});

test("with reduced motion a message stands on each link in turn, and nothing is animated", async ({ lab, page }) => {
  await lab.open("routing");
  await page.evaluate(() => {
    globalThis.seen = new Set();
    addEventListener("animationstart", () => globalThis.seen.add("an animation"));
    addEventListener("transitionrun", () => globalThis.seen.add("an animation"));
    new MutationObserver((changes) => changes.forEach((it) => globalThis.seen.add(it.target.getAttribute("transform"))))
      .observe(document.querySelector(".moving"), { subtree: true, attributeFilter: ["transform"] });
  });
  const watchADrop = async (reducedMotion) => {
    await page.emulateMedia({ reducedMotion });
    await page.evaluate(() => globalThis.seen.clear());
    await lab.send("debug");
    await expect(page.locator(".loss")).toBeVisible();
    await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
    return page.evaluate(() => [...globalThis.seen]);
  };
  expect(await watchADrop("reduce")).toEqual([expect.stringMatching(/^translate/)]);
  await lab.press("Reset");
  expect(await watchADrop("no-preference")).toContain("an animation");
  expect(await page.evaluate(() => globalThis.seen.size)).toBeGreaterThan(2);
});

test("with forced colours, what is current is still marked", async ({ lab, page }) => {
  await page.emulateMedia({ forcedColors: "active" });
  await openExample(lab, "simple");
  await lab.showTab("Events");
  await lab.step();
  for (const current of [lab.log.getByRole("listitem"), page.getByRole("tab", { name: "Events" })]) {
    await expect(current).toHaveCSS("outline-style", "dotted");
  }
  await expect(page.getByRole("tab", { name: "Charts" })).toHaveCSS("outline-style", "none");
});
