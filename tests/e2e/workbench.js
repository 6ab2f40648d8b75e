// A workbench page as a user meets it: by roles and accessible names.
import { test as base, expect } from "@playwright/test";

import { Host } from "./host.js";

export { expect };

const IN_THE_FILE_MENU = /^(New|Gallery|Saves|Report \(\d+\))$/;

export class Workbench {
  constructor(page) {
    this.page = page;
    this.narration = page.getByRole("status", { name: "Narration" });
    this.log = page.getByRole("log");
    this.fileMenu = page.getByRole("button", { name: /^File: / });
  }

  async open(pattern) {
    await this.page.goto(`./#/pattern/${pattern}`);
    await expect(this.narration).toBeVisible();
  }

  /** Opens the pattern at the highest speed, for tests that let it play. */
  async openFast(pattern) {
    await this.open(pattern);
    await this.fast();
  }

  /** Unfolds the event list of a pattern page. */
  async unfoldEvents() {
    await this.page.getByRole("button", { name: /events?$/i, expanded: false }).click();
  }

  async fast() {
    await this.page.getByRole("combobox", { name: "Speed" }).selectOption("8");
  }

  node(name) {
    return this.page.locator(`.node[aria-label*=" ${name}:"]`);
  }

  /** Waits until the picture has made room for whatever the last click on the canvas brought. */
  async settle() {
    await expect(this.page.locator('[data-phase="released"], [data-phase="gliding"]')).toHaveCount(0);
    await this.page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
  }

  async middle(locator) {
    await this.settle();
    const { x, y, width, height } = await locator.boundingBox();
    return [x + width / 2, y + height / 2];
  }

  async drag(from, to) {
    await this.page.mouse.move(...from);
    await this.page.mouse.down();
    await this.page.mouse.move(...to, { steps: 3 });
    await this.page.mouse.up();
  }

  /** Drags from one node's handle to the other node. */
  async link(from, to) {
    await this.drag(await this.middle(this.node(from).locator(".port")), await this.middle(this.node(to)));
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  box(name) {
    return this.page.getByRole("textbox", { name, exact: true });
  }

  /** A button of the sandbox's file menu is reached through the menu, and Open in sandbox through Share. */
  async press(...names) {
    for (const name of names) {
      const isInTheMenu = IN_THE_FILE_MENU.test(name);
      if (isInTheMenu) await this.fileMenu.click();
      if (name === "Open in sandbox") await this.press("Share");
      await (isInTheMenu ? this.page.locator("#file-menu") : this.page).getByRole("button", { name, exact: true }).click();
    }
  }

  /** Opens the sandbox's bottom panel at this tab. */
  async showTab(name) {
    await this.page.getByRole("tab", { name }).click();
  }

  /** Opens the rest of the message that Send sends. */
  async showPublishForm() {
    await this.press("Body, headers, more");
  }

  async enter(name, text) {
    await this.box(name).fill(text);
    await this.box(name).press("Enter");
  }

  /** Presses the buttons, and waits until all that they set off has happened. */
  async run(...names) {
    await this.press(...names);
    await this.rest();
  }

  async rest() {
    await expect(this.button("Play")).toBeVisible();
  }

  async send(key) {
    await this.box("Routing key").fill(key);
    await this.run("Send");
  }

  /** In the sandbox: puts a message in a queue that has no consumer, and selects the queue. */
  async fillQueue(name) {
    await this.node(name).press("Enter");
    await this.press("Publish here", "Send");
    await this.shows(`Queue ${name}: 1 ready`);
    await this.node(name).press("Enter");
    await expect(this.box("Name")).toHaveValue(name);
  }

  async step() {
    const slider = this.page.getByRole("slider", { name: "Timeline" });
    const next = Number(await slider.inputValue()) + 1;
    await this.press("Step");
    await expect(slider).toHaveValue(String(next));
  }

  async stepUntil(sentence) {
    for (let steps = 0; steps < 80; steps++) {
      await this.step();
      if ((await this.narration.textContent()).includes(sentence)) return;
    }
    throw new Error(`never said: ${sentence}`);
  }

  /** All that the page has in the browser's storage, as one text. */
  stored() {
    return this.page.evaluate(async () => {
      const answer = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      const all = [{ ...localStorage }, { ...sessionStorage }];
      for (const { name } of await indexedDB.databases()) {
        const database = await answer(indexedDB.open(name));
        for (const store of database.objectStoreNames) all.push(await answer(database.transaction(store).objectStore(store).getAll()));
        database.close();
      }
      return JSON.stringify(all);
    });
  }

  /** Expects a node for each label. More may follow a comma. */
  async shows(...labels) {
    for (const label of labels) {
      await expect(this.page.locator(`[aria-label="${label}"], [aria-label^="${label},"]`)).toBeVisible();
    }
  }
}

export const test = base.extend({
  // A release carries its Content-Security-Policy, and whatever that refuses fails the test.
  context: async ({ context }, use) => {
    const refused = [];
    await context.exposeFunction("reportRefusal", (what) => refused.push(what));
    await context.addInitScript(() =>
      addEventListener("securitypolicyviolation", (it) => window.reportRefusal(`${it.effectiveDirective}: ${it.blockedURI}`)),
    );
    await use(context);
    expect(refused, "what the Content-Security-Policy refused").toEqual([]);
  },
  // eslint-disable-next-line no-empty-pattern
  host: async ({}, use) => {
    const host = await new Host().start();
    await use(host);
    await host.stop();
  },
  lab: async ({ page }, use) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    await use(new Workbench(page));
    expect(errors).toEqual([]);
  },
});
