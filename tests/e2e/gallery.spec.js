// The sandbox's gallery.
import { expect, test } from "./workbench.js";

test("a thumbnail has the nodes of its example, and the order system opens with its settings in view", async ({ lab, page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await page.goto("./#/sandbox");
  await lab.press("Gallery");
  const card = page.getByRole("dialog").getByRole("listitem").filter({ hasText: "An order system" });
  await expect(card.locator(".thumbnail-exchange")).toHaveCount(2);
  await expect(card.locator(".thumbnail-queue")).toHaveCount(5);
  await card.click();
  await expect(lab.node("wait-5s").getByText("TTL 5 s", { exact: true })).toBeVisible();
});
