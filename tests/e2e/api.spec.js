// The example page of docs/api.md.
import { test, expect } from "@playwright/test";

test("the API's example page sends, steps and shows the state under its strict policy", async ({ page }) => {
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  await page.goto("../docs/api-example.html");
  const press = (name) => page.getByRole("button", { name }).click();
  await expect(page.getByRole("status")).toHaveText("billing: 0 ready, 0 unacked. europe: 0 ready, 0 unacked.");

  await press("Send");
  await expect(page.getByRole("log")).toContainText("shop publishes message 1");
  for (let step = 0; step < 4; step++) await press("Step");
  await expect(page.getByRole("status")).toHaveText("billing: 0 ready, 1 unacked. europe: 1 ready, 0 unacked.");

  await page.getByRole("textbox", { name: "Routing key" }).fill("k".repeat(256));
  await press("Send");
  await expect(page.getByRole("alert")).toContainText("at most 255 bytes");
  expect(problems).toEqual([]);
});
