import { expect, test } from "./fixtures";

test("a shared script is percent-encoded, and runs when its link is opened", async ({ tetro }) => {
  await tetro.runScript('# Für dich 🎲\necho "50% & (more) #1+1"');
  const link = await tetro.sharedLink();
  expect(link).toMatch(/#link=[\w%.~-]+$/);

  await tetro.follow(link);
  await expect(tetro.last.locator(".report").last()).toHaveText("50% & (more) #1+1");
});

test("a script runs in a new session, and its link deals what its author saw", async ({
  tetro,
}) => {
  const pieces = tetro.last.locator(".sequence");
  await tetro.run("pool AB");
  await tetro.runScript("bag 21; pool CD");
  await tetro.runScript("bag 21; pool CD");
  await expect(pieces).toHaveText(/^[IOTSZJL]{21}$/);
  const dealt = await pieces.innerText();
  await expect((await tetro.run("bag 2")).locator(".sequence")).toHaveText(/^(CD|DC)$/);
  await tetro.showView("Prompt");
  expect((await tetro.sharedLink()).match(/bag%2021/g)).toHaveLength(1);

  await tetro.showView("Script");
  await tetro.follow(await tetro.sharedLink());
  await expect(pieces).toHaveText(dealt);
});

test("a shared session deals the same pieces", async ({ tetro }) => {
  const dealt = await (await tetro.run("bag 28")).locator(".sequence").innerText();
  await tetro.follow(await tetro.sharedLink());

  await expect(tetro.last.locator(".sequence")).toHaveText(dealt);
});

test("a session's link has its files' contents only if the author agrees", async ({
  tetro,
  page,
}) => {
  const link = page.getByRole("textbox", { name: "Link" });
  await tetro.chooseFile("marks.csv", "name,weight\nsecret,3\n");
  await tetro.chooseFile("mine.tetro", "let hidden = 7");
  await tetro.run("weights @marks.csv; run mine.tetro; echo done");
  await tetro.button("Share").click();

  await expect(link).toHaveValue(/marks\.csv.*run%20mine\.tetro.*done/);
  await expect(link).not.toHaveValue(/secret|hidden/);
  await page.getByRole("checkbox", { name: "marks.csv, mine.tetro" }).check();
  await tetro.follow(await link.inputValue());
  await expect(await tetro.run("let p = odds secret; echo $p $hidden")).toHaveText("1 7");
});

test("Share names the files that other files ran, and leaves them all out", async ({
  tetro,
  page,
}) => {
  await tetro.chooseFile("outer.tetro", "seed 5; run saved.tetro");
  await tetro.chooseFile("saved.tetro", "# A saved tetro session, format 2.\nlet hidden = 7\n");
  await tetro.run("run outer.tetro; run outer.tetro");
  await tetro.reload();
  await tetro.run("echo done");
  await tetro.button("Share").click();

  await expect(page.locator(".preview")).toHaveText(
    /format 2\.\s+seed \d+\s+run outer\.tetro\s+run outer\.tetro\s+(#: from \{\}\s+)?echo done\s*$/,
  );
  await page.getByRole("checkbox", { name: "outer.tetro, saved.tetro" }).check();
  await expect(page.locator(".preview")).toContainText("let hidden = 7");
});

test("a loop over a file's lines is shared without them", async ({ tetro, page }) => {
  await tetro.chooseFile("names.txt", "Ada\nBo\n");
  await expect(await tetro.run("for name in @names.txt { echo $name }")).toContainText("Ada");
  await tetro.button("Share").click();

  await expect(page.getByRole("checkbox", { name: "names.txt" })).not.toBeChecked();
  await expect(page.getByRole("textbox", { name: "Link" })).not.toHaveValue(/Ada/);
});

test("a link keeps its own work, says that it was changed, and offers the original", async ({
  tetro,
  page,
}) => {
  await tetro.runScript("let x = 1");
  await tetro.follow(`${tetro.address}#code=${encodeURIComponent("let x = 2; echo $x")}`);
  await expect(page.getByText("You have changed it")).toBeHidden();
  await tetro.script.fill("echo changed");
  await tetro.reload();
  await expect(tetro.script).toHaveText("echo changed");
  await tetro.button("Show the original").click();
  await expect(tetro.script).toHaveText("let x = 2; echo $x");

  await tetro.showView("Prompt");
  await expect(await tetro.run("echo $x")).toHaveText("2");
  await tetro.showView("Script");
  await expect(tetro.script).toHaveText("let x = 2; echo $x");

  await page.getByRole("link", { name: "Back to my work" }).click();
  await expect(page.locator(".banner")).toHaveCount(0);
  await expect(await tetro.run("echo $x")).toHaveText("1");
});

test("a link neither reads the user's files nor downloads by itself", async ({ tetro, page }) => {
  const downloads: string[] = [];
  page.on("download", (download) => downloads.push(download.suggestedFilename()));
  await tetro.chooseFile("marks.csv", "a,1\n");

  await tetro.open(`#run=${encodeURIComponent("echo hi --out a.txt; weights @marks.csv")}`);
  await expect(tetro.last).toContainText("there is no file");
  await tetro.downloaded(() => tetro.last.getByRole("button", { name: "a.txt" }).click());

  expect(downloads).toEqual(["a.txt"]);
});

test("a link that was cut short says so, and a script too long for one", async ({
  tetro,
  page,
}) => {
  await tetro.showView("Script");
  await tetro.script.fill("odds I within 100");
  const link = await tetro.sharedLink();
  await tetro.choose("Open a script", "long.tetro", "# a b c d e f g h i j\n".repeat(2000));
  await expect(tetro.script).toContainText("a b c");
  await tetro.button("Share").click();
  await expect(page.getByRole("dialog")).toContainText("too long for a link");
  await page.keyboard.press("Escape");

  await page.goto(link.slice(0, -1));
  await expect(page.getByRole("alert")).toContainText("link is damaged");
  await expect(tetro.entries).toHaveCount(0);
});
