import { expect, test } from "./fixtures";

test("the first script runs, and the prompt then knows its rule", async ({ tetro }) => {
  await tetro.open("#script");
  await tetro.button("Run the script").click();
  await tetro.settle();
  await expect(tetro.last.getByRole("table").last()).toBeVisible();

  await expect(await tetro.run("odds sword --as chest")).toContainText("1/20");
});

test("a mistake is marked and explained before any run, and a button mends it", async ({
  tetro,
}) => {
  await tetro.open("#script");
  await tetro.script.fill("echo 🎲\nbag 7 --talyy\n");

  await expect(tetro.script.locator(".cm-lintRange-error")).toHaveText("--talyy");
  await tetro.button("Change to bag 7 --tally").click();
  await expect(tetro.script).toHaveText("echo 🎲bag 7 --tally");
});

test("an error in a run is marked in place, until the text changes", async ({ tetro }) => {
  const results = await tetro.runScript("echo 🎲\ndeal nosuch 3\n");
  const mark = tetro.script.locator(".cm-lintRange-error");
  await expect(mark).toHaveText("nosuch");
  await expect(results).toContainText("script, line 2");

  await tetro.script.fill("deal nes 3");
  await expect(mark).toHaveCount(0);
});

test("a mistake in a long script is scrolled to, with its message", async ({ tetro, page }) => {
  await tetro.runScript(`deal nosuch 3\n${"echo 1\n".repeat(80)}`);

  await expect(tetro.script.locator(".cm-lintRange-error")).toBeInViewport();
  await expect(page.locator(".problem")).toContainText("nosuch");
});

test("a script is saved by the name that it was opened by, and Open can be undone", async ({
  tetro,
}) => {
  await tetro.showView("Script");
  await tetro.script.fill("echo unsaved");
  await tetro.choose("Open a script", "mine.tetro", "bag 7");
  await expect(tetro.script).toHaveText("bag 7");
  await tetro.reload();

  const { name, bytes } = await tetro.downloaded(() => tetro.button("Save the script").click());
  expect([name, bytes.toString()]).toEqual(["mine.tetro", "bag 7"]);
  await tetro.button("Bring back script.tetro").click();
  await expect(tetro.script).toHaveText("echo unsaved");
});

test("Open refuses what is no script, in a notice that covers nothing", async ({ tetro, page }) => {
  await tetro.showView("Script");
  await tetro.script.fill("echo mine");
  await tetro.choose("Open a script", "loot.xlsx", "PK");
  await expect(page.getByRole("alert")).toContainText("is a workbook");
  await tetro.choose("Open a script", "old.tetro", Buffer.from("echo café", "latin1"));
  await expect(page.getByRole("alert")).toContainText("UTF-8");

  await tetro.button("Run the script").click();
  await expect(tetro.last.locator(".report")).toHaveText("mine");
});
