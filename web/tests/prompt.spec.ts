import { ENDLESS, expect, test } from "./fixtures";

test("every example runs at a click", async ({ tetro, page }) => {
  const examples = await page.getByRole("list", { name: "Examples" }).getByRole("button").all();
  expect(examples).toHaveLength(8);
  await expect(page.locator(".welcome .code")).toContainText([/^weights /, /^design /]);

  for (const example of examples) {
    await example.click();
    await expect(tetro.prompt).toBeFocused();
    await tetro.settle();
    await expect(tetro.last.locator(".report").last()).toBeInViewport();
  }
  await expect(tetro.entries).toHaveCount(8);
  await expect(page.locator(".callout")).toHaveCount(0);
  await expect(tetro.entries.first()).toContainText("1/6");
});

test("the arrows go through history, and keep what was edited", async ({ tetro }) => {
  await tetro.run("echo one");
  await tetro.run("echo two");
  await tetro.prompt.fill("echo 3 ");
  await tetro.prompt.press("ArrowUp");
  await tetro.prompt.fill("echo 2 ");

  for (const [key, line] of [
    ["ArrowUp", "echo one"],
    ["ArrowDown", "echo 2"],
    ["ArrowDown", "echo 3"],
  ] as const) {
    await tetro.prompt.press(key);
    await expect(tetro.prompt).toHaveText(line);
  }
});

test("Tab gives the common start, then a list, and replaces a whole word", async ({
  tetro,
  page,
}) => {
  const complete = async (text: string) => {
    await tetro.prompt.fill(text);
    await tetro.prompt.press("Tab");
  };
  await tetro.run("weights sword=1 swoop=2; let misses = 1");

  await complete("drought sw");
  await expect(tetro.prompt).toHaveText("drought swo");
  await expect(page.getByRole("option")).toHaveText(["swoop", "sword"]);
  await complete("deal ");
  await expect(page.getByRole("option", { name: "tgm3" })).toBeAttached();
  await complete("s");
  await expect(page.getByRole("option", { name: "save" })).toBeAttached();
  await expect(tetro.prompt).toHaveText("s");

  await tetro.prompt.fill("echo $mises");
  for (const key of ["ArrowLeft", "ArrowLeft", "Tab"]) {
    await tetro.prompt.press(key);
  }
  await expect(tetro.prompt).toHaveText("echo $misses");
});

test("a hint shows the rest of a word, and the right arrow or a tap takes it", async ({
  tetro,
}) => {
  await tetro.prompt.pressSequentially("drou");
  await expect(tetro.prompt.locator(".hint")).toHaveAttribute("data-hint", "ght");

  await tetro.prompt.press("ArrowRight");
  await expect(tetro.prompt).toHaveText("drought");

  await tetro.prompt.fill("distr");
  await tetro.prompt.locator(".hint").click();
  await expect(tetro.prompt).toHaveText("distribution");
});

test("the line is coloured as it is typed, after characters of any width", async ({ tetro }) => {
  await tetro.prompt.fill("echo é🎲 --json");

  await expect(tetro.prompt.locator(".command")).toHaveText("echo");
  await expect(tetro.prompt.locator(".option")).toHaveText("--json");
});

test("Enter starts another line in an open block, and within a recalled one", async ({ tetro }) => {
  await tetro.prompt.pressSequentially("repeat 2 {\necho 77\n");
  await expect(tetro.entries).toHaveCount(0);

  await tetro.prompt.pressSequentially("}\n");
  await expect(tetro.last.locator(".report")).toHaveText(["77", "77"]);

  for (const key of ["ArrowUp", "ArrowLeft", "ArrowLeft", "Enter"]) {
    await tetro.prompt.press(key);
  }
  await expect(tetro.prompt.locator(".cm-line")).toHaveCount(4);
  await expect(tetro.entries).toHaveCount(1);
});

test("an error marks its spot and a button mends the line", async ({ tetro }) => {
  const results = await tetro.run("echo 🎲; bgg 3");

  await expect(results.locator("mark")).toHaveText("bgg");
  await expect(results).toContainText("did you mean bag?");
  await tetro.button("Change to bag 3").click();
  await expect(tetro.prompt).toHaveText("echo 🎲; bag 3");
});

test("Start over begins a new session, even during a run", async ({ tetro }) => {
  await tetro.run("let kept = 1");
  await tetro.start(ENDLESS);
  tetro.answer("accept");
  await tetro.button("Start over").click();

  await expect(tetro.entries).toHaveCount(0);
  await expect(await tetro.run("echo $kept")).toContainText("Error");
});

test("a double click on Run is one run, and the prompt keeps the focus", async ({ tetro }) => {
  await tetro.prompt.fill(ENDLESS);
  await tetro.button("Run this line").dblclick();
  await expect(tetro.last.getByRole("progressbar")).toBeVisible();
  await expect(tetro.prompt).toBeFocused();

  await tetro.button("Stop this line").click();
  await expect(tetro.last).toContainText("Stopped");
  await expect(tetro.prompt).toBeFocused();
});

test("help and notes show code as code", async ({ tetro }) => {
  const results = await tetro.run("help bag; randomizer");

  await expect(results.locator("code").first()).toBeVisible();
  await expect(results).not.toContainText("`");
});

test("a phone's dash is two hyphens, and plain English gets an example", async ({ tetro }) => {
  await expect(await tetro.run("odds 6 —as d6")).toContainText("1/6");
  await expect(await tetro.run("echo “a;b”")).toHaveText("a;b");
  await expect(await tetro.run("what are the odds of a six?")).toContainText("odds 6 --as d6");
});

test("a slip gets a button with the line that was meant", async ({ tetro }) => {
  for (const [typed, meant] of [
    ["wait 6 -as d6", "wait 6 --as d6"],
    ["bag50", "bag 50"],
    ["odds (I within 3", "odds (I) within 3"],
    ["tetro> bag 7", "bag 7"],
  ] as const) {
    await (await tetro.run(typed)).locator(".mend").first().click();
    await expect(tetro.prompt).toHaveText(meant);
  }
});
