// Frames and timers on each screen at rest, beside those of one delivery.
import { setTimeout as wait } from "node:timers/promises";
import { countWakeups } from "../tests/e2e/wakeups.js";
import { report } from "./report.js";
import { withSite } from "./site.js";

const SCREENS = ["#/", "#/pattern/topic", "#/topics", "#/topics/run", "#/sandbox", "#/learn", "#/glossary"];
/** Long enough for the autosave that follows a change. */
const SETTLING_MS = 2000;
const WATCHED_MS = 3000;

await withSite(async (open) => {
  let [playing, resting] = [0, 0];
  for (const screen of SCREENS) {
    const page = await open(screen, countWakeups);
    const count = () => page.evaluate("wakeups.fired + wakeups.waiting.size + document.getAnimations().length").then(Number);
    await page.getByRole("heading", { level: 1 }).first().waitFor();
    const send = page.getByRole("button", { name: "Send", exact: true });
    if (await send.isVisible()) {
      await send.click();
      // Play waits until each sentence can be read.
      await page.getByRole("button", { name: "Play", exact: true }).waitFor({ timeout: 90_000 });
    }
    await wait(SETTLING_MS);
    const before = Number(await page.evaluate("wakeups.fired"));
    await wait(WATCHED_MS);
    [playing, resting] = [playing + before, resting + (await count()) - before];
    await page.close();
  }
  report(`Frames and timers at rest, ${SCREENS.length} screens`, `${resting}`, `${playing} while playing`, `${resting}`, "none", resting === 0);
});
