// The site on hosts with habits of their own.
import { test as bare } from "@playwright/test";

import { builtSite } from "./host.js";
import { expect, test } from "./workbench.js";

const STRICT = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'";

test("it works deep in a host that sends a strict policy, and wasm as plain text", async ({ lab, page, host }) => {
  host.headers["Content-Security-Policy"] = STRICT;
  delete host.types[".wasm"];
  const address = `${host.publish("/a/b%20c/", await builtSite())}index.html`;

  await page.goto(`${address}#/pattern/simple`);
  await lab.step();
  await expect(page.locator(".frame")).not.toHaveCSS("min-height", "auto");
  await page.goto(`${address}#/topics`);
  await expect(page.getByRole("cell", { name: / matches / }).first()).toHaveCSS("height", "40px");
  await page.goto(`${address}#/learn/first-message`);
  await lab.press("Open in sandbox");
  for (const format of ["SVG", "PNG"]) {
    await lab.press("Export");
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: `Diagram as ${format}` }).click()]);
    expect(await download.failure()).toBeNull();
  }
});

bare("a release carries a policy that refuses inline scripts and styles, and other origins", async ({ page }) => {
  await page.goto("./");
  await expect(page.getByRole("status", { name: "Narration" })).toBeVisible();
  await page.evaluate(() => {
    window.refused = [];
    addEventListener("securitypolicyviolation", (event) => window.refused.push(event.effectiveDirective));
    document.body.append(Object.assign(document.createElement("script"), { text: "0" }));
    document.body.setAttribute("style", "color: red");
    // The same server, under a name that makes it another origin.
    fetch(location.href.replace("127.0.0.1", "localhost")).catch(() => {});
  });
  await expect.poll(() => page.evaluate(() => window.refused.sort())).toEqual(["connect-src", "script-src-elem", "style-src-attr"]);
});
