// Reloads and links.

import { expect, test, type Tetro } from "./fixtures";
import { native } from "./native";

async function sharedLink(tetro: Tetro): Promise<string> {
  await tetro.button("Share").click();
  const link = await tetro.page.getByRole("textbox", { name: "Link" }).inputValue();
  await tetro.button("Close").click();
  return link;
}

test("the results, session, history, script and files survive a reload", async ({ tetro }) => {
  await tetro.chooseFile("loot.csv", Buffer.from("item,weight\ngold,3\ngem,1\n"));
  await tetro.runScript("weights @loot.csv");
  await tetro.run("seed 42 --quiet; bag 3");
  await tetro.reload();

  await expect(tetro.script).toHaveText("weights @loot.csv");
  await expect(tetro.last.locator(".sequence")).toHaveText(native("seed 42; bag 3"));
  await tetro.prompt.press("ArrowUp");
  await expect(tetro.prompt).toHaveText("seed 42 --quiet; bag 3");

  const results = await tetro.run("next 11; odds gem");
  await expect(results.locator(".sequence")).toHaveText(native("seed 42; bag 14").slice(3));
  await expect(results).toContainText("1/4");
});

test("a session outlives the file that it read", async ({ tetro }) => {
  await tetro.chooseFile("loot.csv", Buffer.from("item,weight\ngold,3\ngem,1\n"));
  await tetro.run("weights @loot.csv");
  await tetro.button("Files").click();
  await tetro.button("Remove loot.csv").click();
  await tetro.reload();

  await expect(await tetro.run("odds gem")).toContainText("1/4");
});

test("a session whose large file is gone says so, until it is back", async ({ tetro }) => {
  const loot = Buffer.from(`item,weight\ngold,3\ngem,1${"\n".repeat(2 ** 20)}`);
  await tetro.chooseFile("loot.csv", loot);
  await tetro.run("weights @loot.csv");
  await tetro.button("Files").click();
  await tetro.button("Remove loot.csv").click();
  await tetro.reload();
  await expect(await tetro.run("odds gem")).toContainText("cannot be restored");

  await tetro.chooseFile("loot.csv", loot);
  await expect(await tetro.run("odds gem")).toContainText("1/4");
});

test("the link to a session has none of the files that it read", async ({ tetro }) => {
  await tetro.chooseFile("marks.csv", Buffer.from("name,weight\nsecret,3\n"));
  await tetro.run("weights @marks.csv");
  const link = await sharedLink(tetro);

  expect(link).toContain("marks.csv");
  expect(link).not.toContain("secret");
});

/** Stores a value as the first release did. */
async function store(tetro: Tetro, key: string[], value: unknown): Promise<void> {
  await tetro.page.evaluate(
    ({ key, value }) =>
      new Promise((resolve) => {
        const opening = indexedDB.open("tetro");
        opening.onsuccess = () => {
          const transaction = opening.result.transaction("work", "readwrite");
          transaction.objectStore("work").put(value, key);
          transaction.oncomplete = () => resolve(undefined);
        };
      }),
    { key, value },
  );
}

test("the session and the script that the first release stored open", async ({ tetro, page }) => {
  const session = { seed: "42", statements: "let r = 7+1\nbag 3\n" };
  await store(tetro, ["own", "transcript"], { session, runs: [] });
  await store(tetro, ["own", "script"], "let s = $r+1; echo $s");
  await tetro.reload();

  const dealt = (await tetro.run("next 11")).locator(".sequence");
  await expect(dealt).toHaveText(native("seed 42; bag 14").slice(3));
  await tetro.reload();
  await page.getByRole("link", { name: "Script" }).click();
  await tetro.button("Run the script").click();
  await expect(tetro.last.locator(".report")).toHaveText("7+1+1");
});

test("a link of the first release runs as it did, and keeps its work", async ({ tetro }) => {
  const script = "let r = 7+1; echo $r; echo hi --out a.txt";
  const session = { seed: "1", statements: "let kept = 3+4\n" };
  await store(tetro, ["shared", script, "transcript"], { session, runs: [] });
  await tetro.open(`#run=${encodeURIComponent(script)}`);

  await expect(tetro.last.locator(".report").first()).toHaveText("7+1");
  await expect(tetro.last.getByRole("button", { name: "a.txt" })).toBeVisible();
  await expect(await tetro.run("echo $kept")).toHaveText("3+4");
});

test("a shared script is percent-encoded, and runs when its link is opened", async ({ tetro }) => {
  const script = '# Für dich 🎲\necho "50% & (more) #1+1"';
  await tetro.runScript(script);
  const link = await sharedLink(tetro);

  expect(link).toMatch(/#code=[\w%.~-]+$/);
  expect(decodeURIComponent(link)).toBe(`${decodeURI(tetro.address)}#code=${script}`);

  await tetro.page.goto(link);
  await expect(tetro.page.getByText("came from a link")).toBeVisible();
  await expect(tetro.last.locator(".report")).toHaveText("50% & (more) #1+1");
});

test("a shared session deals the same pieces", async ({ tetro }) => {
  const dealt = await (await tetro.run("bag 28")).locator(".sequence").innerText();
  await tetro.page.goto(await sharedLink(tetro));

  await expect(tetro.page.getByText("came from a link")).toBeVisible();
  await expect(tetro.last.locator(".sequence")).toHaveText(dealt);
});

test("opening a link leaves the user's own work as it was", async ({ tetro, page }) => {
  await tetro.runScript("let x = 1");
  await tetro.open(`#code=${encodeURIComponent("let x = 2; echo $x")}`);
  await expect(tetro.last.locator(".report")).toHaveText("2");
  await tetro.script.fill("echo changed");
  await tetro.reload();
  await expect(tetro.script).toHaveText("echo changed");

  await page.getByRole("link", { name: "Script" }).click();
  await expect(tetro.script).toHaveText("let x = 1");
  await expect(await tetro.run("echo $x")).toHaveText("1");
});

test("a link neither reads the user's files nor downloads by itself", async ({ tetro, page }) => {
  const downloads: string[] = [];
  page.on("download", (download) => downloads.push(download.suggestedFilename()));
  await tetro.chooseFile("marks.csv", Buffer.from("a,1\n"));

  await tetro.open(`#code=${encodeURIComponent("echo hi --out a.txt; weights @marks.csv")}`);
  await expect(tetro.last).toContainText("there is no file");
  await tetro.downloaded(() => tetro.last.getByRole("button", { name: "a.txt" }).click());

  expect(downloads).toEqual(["a.txt"]);
});

test("a link that was cut short says so", async ({ tetro, page }) => {
  await tetro.open("#code=echo%20%C3");

  await expect(page.getByRole("alert")).toContainText("link is damaged");
});

test("the page works where nothing can be stored, and says so", async ({ tetro, page }) => {
  await page.addInitScript(() => Object.defineProperty(window, "indexedDB", { value: undefined }));
  await tetro.reload();

  await expect(page.getByRole("alert")).toContainText("not keeping your work");
  await expect(await tetro.run("echo still")).toHaveText("still");
});
