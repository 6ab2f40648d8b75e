// The wildcard lab: the grid, its explanations and fixes, puzzles, links and the keyboard.
import { expect, test } from "./workbench.js";

const cell = (page, name) => page.getByRole("cell", { name, exact: true });

async function paste(box, text) {
  await box.evaluate((input, list) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", list);
    input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, text);
}

test.beforeEach(({ page }) => page.goto("./#/topics"));

test("the first grid fits a laptop, with no column cut off", async ({ page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await expect(cell(page, "order matches order.#")).toBeVisible();
  expect(await page.locator(".grid").evaluate((grid) => grid.scrollWidth - grid.clientWidth)).toBe(0);
});

test("the grid answers on every keystroke, and marks what is idle", async ({ lab, page }) => {
  await lab.press("Clear");
  await lab.enter("Add pattern", "stock.*");
  await lab.enter("Add key", "stock");
  await expect(cell(page, "stock does not match stock.*")).toBeVisible();
  await expect(page.getByRole("rowheader")).toContainText("reaches nothing");
  await expect(page.getByRole("columnheader")).toContainText("catches nothing");
  await lab.box("Key 1").press("End");
  await page.keyboard.type(".");
  await expect(cell(page, "stock. matches stock.*")).toBeVisible();
  await expect(page.getByText("nothing")).toHaveCount(0);
  await lab.box("Add key").fill("stock.up");
  await expect(page.locator("tfoot")).toHaveText("✓");
});

test("an entry keeps the keyboard while its warning and its tag come and go", async ({ lab, page }) => {
  for (const [name, typed, result] of [
    ["Key 1", "s*.paid", "orders*.paid"],
    ["Pattern 2", "x.#.#", "order.#x.#.#"],
    ["Pattern 5", "s", "order#s"],
  ]) {
    await lab.box(name).press("End");
    await page.keyboard.type(typed, { delay: 50 });
    await expect(lab.box(name)).toHaveValue(result);
    for (let left = typed.length + 1; left > 0; left--) await page.keyboard.press("Backspace", { delay: 50 });
    await expect(lab.box(name)).toHaveValue(result.slice(0, -typed.length - 1));
  }
});

test("a pasted list keeps its empty key and its spaces, and a refused one changes nothing", async ({ lab, page }) => {
  await lab.press("Clear");
  await lab.enter("Add pattern", "#");
  await paste(lab.box("Add key"), 'a.b, "<b>c</b>"\r\n\r\n""\r\nd \r\na.b');
  for (const key of ["a.b", "<b>c</b>", "the empty key", "d␣"]) await expect(cell(page, `${key} matches #`)).toBeVisible();
  await expect(page.getByText("Added 4 keys. Already in the grid: 1 key.")).toBeVisible();
  await lab.enter("Add key", "x".repeat(1001));
  await expect(page.getByText("Nothing was changed: an entry is 1001 bytes long")).toBeVisible();
  await expect(lab.box("Add key")).toHaveValue("x".repeat(1001));
});

test("Enter is left to an input method that is composing", async ({ lab, page }) => {
  await lab.box("Add key").fill("订单");
  await lab.box("Add key").dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await expect(page.getByRole("rowheader")).toHaveCount(5);
  await lab.box("Add key").press("Enter");
  await expect(page.getByRole("rowheader")).toHaveCount(6);
});

test("a cell is stepped through, and a suggestion is added with a click", async ({ lab, page }) => {
  await cell(page, "order.eu.paid matches #.paid").click();
  await lab.press("Step", "Step", "Step");
  await expect(page.getByText("So # gives back paid and keeps order.eu (2 words).")).toBeVisible();
  await cell(page, "order.eu.paid does not match order.*").click();
  await lab.press("order.*.*");
  await expect(cell(page, "order.eu.paid matches order.*.*")).toBeVisible();
  await lab.press("Order.new.eu");
  await expect(page.getByText("Order.new.eu misses order.# only by letter case.")).toBeVisible();
});

test("a warning is fixed with a click, and that can be undone", async ({ lab, page }) => {
  await lab.enter("Add pattern", "user/+/new");
  await lab.press("Change to user.*.new");
  await expect(cell(page, "user.us.new matches user.*.new")).toBeVisible();
  await lab.press("Undo");
  await expect(lab.box("Pattern 6")).toHaveValue("user/+/new");
  await lab.press("Fix all 2");
  await expect(page.getByText("⚠")).toHaveCount(0);
});

test("relations come with proof, and the trie lights the chosen key's paths", async ({ lab, page }) => {
  await expect(page.getByText("order.# covers all of order.*, and more, such as order")).toBeVisible();
  await lab.press("More pairs (6)", "order.eu.x");
  await expect(cell(page, "order.eu.x matches *.eu.*")).toBeVisible();
  await page.getByText("The trie that the exchange builds").click();
  await expect(page.getByRole("img", { name: "The trie" })).toBeVisible();
  await expect(page.locator(".trie .lit")).toHaveText(["start", "order", "# ● ✓", "*", "eu", "* ● ✓"]);
  await page.locator(".remark", { hasText: "order.* would be redundant" }).getByRole("button").click();
  await expect(lab.box("Pattern 1")).toHaveValue("order.#");
});

test("a puzzle takes any right answer, and is remembered as solved", async ({ lab, page }) => {
  await lab.enter("Add key", "mine");
  await lab.press("Puzzles");
  await lab.enter("Add pattern", "order.#");
  await expect(page.getByText("2 keys are caught by mistake.")).toBeVisible();
  await lab.box("Pattern 1").fill("#.order.*");
  await lab.press("Next puzzle");
  await expect(page.getByRole("heading", { name: "Puzzle 2: Any depth" })).toBeVisible();
  await lab.press("Back to my grid");
  await page.reload();
  await expect(lab.box("Key 6")).toHaveValue("mine");
  await lab.press("Puzzles");
  await expect(lab.button("Puzzle 1: One word (solved)")).toBeVisible();
});

test("the grid waits behind the puzzles, through a reload and for the browser's Back", async ({ lab, page }) => {
  await lab.enter("Add key", "mine");
  await lab.press("Puzzles");
  await lab.enter("Add pattern", "#");
  await expect(cell(page, "user.new matches #")).toHaveClass("no");
  await page.reload();
  await lab.press("Back to my grid");
  await expect(lab.box("Key 6")).toHaveValue("mine");
  await page.goBack();
  await expect(lab.box("Pattern 1")).toHaveValue("#");
  await page.goBack();
  await expect(lab.box("Key 6")).toHaveValue("mine");
});

test("keystrokes that the address has not caught up with are kept for the return", async ({ lab, page }) => {
  await lab.enter("Add key", "mine");
  await lab.box("Key 6").evaluate((input) => {
    input.value = "mine.too";
    input.dispatchEvent(new InputEvent("input", { bubbles: true }));
    location.hash = "#/pattern/rpc";
  });
  await expect(lab.box("Add key")).toBeHidden();
  await page.goBack();
  await expect(lab.box("Key 6")).toHaveValue("mine.too");
  await page.reload();
  await expect(lab.box("Key 6")).toHaveValue("mine.too");
});

test("an empty word is labelled, in the grid and in a sample", async ({ lab, page }) => {
  await lab.enter("Add key", "a..b");
  await expect(page.getByRole("rowheader").last()).toContainText("a.empty.b");
  await expect(lab.button("order.")).toHaveText("order.empty");
});

test("entries are reordered, removed and added by keyboard alone", async ({ lab, page }) => {
  const press = async (key, landsOn) => {
    await page.keyboard.press(key);
    await expect(landsOn).toBeFocused();
  };
  const tool = (column, name) => page.getByRole("columnheader").nth(column - 1).getByRole("button", { name });
  await lab.button("Run these as a topology").focus();
  await press("Tab", lab.box("Pattern 1"));
  await press("ArrowDown", lab.box("Pattern 2"));
  await press("Tab", tool(2, "Move left"));
  await press("Tab", tool(2, "Move right"));
  await press("Enter", tool(3, "Move right"));
  await press("Tab", tool(3, "Remove order.#"));
  await press("Enter", lab.box("Pattern 3"));
  await press("Enter", cell(page, "order.eu.paid matches #.paid"));
  await press("Home", cell(page, "order.eu.paid does not match order.*"));
  await press("ArrowDown", cell(page, "order. matches order.*"));
  await press("Tab", lab.box("Add key"));
  await press("Enter", lab.box("Add key"));
  await expect(cell(page, "the empty key does not match order.*")).toHaveAttribute("aria-current", "true");
});

test("a thousand keys are all in reach, though few are in the page", async ({ lab, page }) => {
  await lab.press("Clear");
  await paste(lab.box("Add pattern"), Array.from({ length: 50 }, (_, number) => `*.${number}`).join("\n"));
  await paste(lab.box("Add key"), Array.from({ length: 1000 }, (_, number) => `k${number}.${number % 50}`).join("\n"));
  await cell(page, "k999.49 matches *.49").press("Control+Home");
  await expect(cell(page, "k0.0 matches *.0")).toBeInViewport();
  await page.locator(".grid").evaluate((grid) => grid.scrollTo(0, grid.scrollHeight / 2));
  await expect(cell(page, "k505.5 does not match *.0")).toBeInViewport();
  expect(await page.getByRole("row").count()).toBeLessThan(40);
});

test("a link reproduces the lab in either language, and a cut one says so", async ({ lab, page, context }) => {
  await lab.enter("Add key", "订单.paid");
  const before = page.url();
  await lab.press("Step");
  await expect(page).not.toHaveURL(before);
  const other = await context.newPage();
  await other.goto(page.url().replace("#", "?lang=zh#"));
  await expect(cell(other, "订单.paid 不匹配 order.*")).toHaveAttribute("aria-current", "true");
  await page.goto(before.slice(0, -9));
  await expect(page.getByRole("alert")).toBeVisible();
  await lab.box("Key 1").click();
  await expect(page.getByRole("alert")).toContainText("its end is missing");
  await expect(lab.box("Key 6")).toHaveValue("订单.paid");
});

test("the patterns run as a topology, and the Topic page's bindings come back", async ({ lab, page }) => {
  await lab.enter("Add pattern", "user.#");
  await lab.press("Run these as a topology");
  await page.reload();
  await lab.press("user.us.new");
  await lab.run("Send");
  await lab.shows("Queue queue-6: 1 ready, 0 unacked", "Queue queue-1: 0 ready, 0 unacked");
  await page.goBack();
  await expect(lab.box("Pattern 6")).toHaveValue("user.#");

  await page.goto("./#/pattern/topic");
  await lab.enter("Binding key 1 of orange-things", "*.brown.*");
  await page.getByRole("link", { name: "Try these bindings in the wildcard lab" }).click();
  await expect(cell(page, "quick.brown.fox matches *.brown.*")).toBeVisible();
  await lab.press("Undo");
  await expect(lab.box("Pattern 6")).toHaveValue("user.#");
});

const linkBack = (page) => page.getByRole("link", { name: "Try these bindings in the wildcard lab" });
const labTab = (page) => page.getByRole("link", { name: "Wildcards", exact: true });

test("a puzzle comes back from a run as that puzzle, with the grid still behind it", async ({ lab, page }) => {
  await lab.enter("Add key", "mine");
  await lab.press("Puzzles");
  await lab.enter("Add pattern", "order.#");
  await lab.press("Puzzle 1: One word");
  await expect(lab.box("Pattern 1")).toHaveValue("order.#");
  await lab.press("Run these as a topology");
  await lab.enter("Binding key 1 of queue-1", "#.paid");
  await page.reload();
  await lab.enter("Binding key 1 of queue-1", "*.paid");
  await linkBack(page).click();
  await expect(page.getByRole("heading", { name: "Puzzle 1: One word" })).toBeVisible();
  await expect(lab.box("Pattern 1")).toHaveValue("*.paid");
  await lab.press("Back to my grid");
  await expect(lab.box("Key 6")).toHaveValue("mine");
});

test("Run makes a new topology each time, and the browser's Back finds the one that was left", async ({ lab, page }) => {
  await lab.press("Run these as a topology");
  await lab.enter("Binding key 1 of queue-1", "edited");
  await labTab(page).click();
  await expect(lab.box("Pattern 1")).toHaveValue("order.*");
  await page.goBack();
  await expect(lab.box("Binding key 1 of queue-1")).toHaveValue("edited");
  await labTab(page).click();
  await lab.press("Run these as a topology");
  await expect(lab.box("Binding key 1 of queue-1")).toHaveValue("order.*");
});

test("Run takes along what is still being typed, and the grid outlasts a reload there", async ({ lab, page }) => {
  await lab.box("Add pattern").fill("order.{new,paid}");
  await lab.box("Add key").fill("mine");
  await lab.press("Run these as a topology");
  await expect(lab.box("Binding key 1 of queue-6")).toHaveValue("order.{new,paid}");
  await page.reload();
  await labTab(page).click();
  await expect(lab.box("Key 6")).toHaveValue("mine");
  await lab.press("Change to order.*");
  await expect(page.getByText("Removed 1 entry whose fix is already in the grid.")).toBeVisible();
  await expect(page.getByRole("columnheader")).toHaveCount(5);
});

test("a fix stays where it is when the grid loses the keyboard", async ({ lab, page }) => {
  await page.setViewportSize({ width: 1000, height: 720 });
  await lab.box("Key 1").click();
  const place = await lab.button("Change to order.#").boundingBox();
  await lab.box("Key 1").blur();
  expect(await lab.button("Change to order.#").boundingBox()).toEqual(place);
});

test("Share gives a link to the grid as it stands", async ({ lab, page, context }) => {
  await lab.enter("Add key", "order.shared");
  await lab.press("Share");
  const other = await context.newPage();
  await other.goto(await lab.box("Link").inputValue());
  await expect(other.getByRole("cell", { name: "order.shared matches order.*", exact: true })).toBeVisible();
  await expect(page.getByText("The link itself holds the patterns")).toBeVisible();
});
