// Reloads, other tabs, and what the first release stored.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ENDLESS, expect, LOOT, test, type Tetro } from "./fixtures";
import { native } from "./native";

test("the results, session, history, script and files survive a reload", async ({ tetro }) => {
  await tetro.chooseFile("loot.csv", LOOT);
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

test("tabs share files and history, and each keeps its own script and session", async ({
  tetro,
  page,
}) => {
  await tetro.runScript("let x = 1");
  const other = await tetro.newTab();
  await tetro.chooseFile("a.csv", LOOT);
  await tetro.run("let x = 2");
  await other.chooseFile("b.csv", LOOT);
  await other.runScript("let x = 3");
  await other.run("weights @a.csv");
  await tetro.reload();

  await expect(tetro.script).toHaveText("let x = 1");
  await tetro.prompt.press("ArrowUp");
  await expect(tetro.prompt).toHaveText("weights @a.csv");
  await tetro.prompt.press("ArrowUp");
  await expect(tetro.prompt).toHaveText("let x = 2");
  await expect(
    await tetro.run("weights @a.csv --quiet; weights @b.csv --quiet; echo $x"),
  ).toHaveText("2");

  await other.page.close();
  await tetro.button("Files").click();
  await page.getByRole("button", { name: "Open the work of" }).click();
  await expect(tetro.script).toHaveText("let x = 3");
  await expect(await tetro.run("echo $x")).toHaveText("3");
});

test("a session outlives the files that it read, and restoring it writes none", async ({
  tetro,
}) => {
  await tetro.chooseFile("gone.csv", LOOT);
  await tetro.run("weights @gone.csv; let first = odds gem");
  await tetro.run("weights gem=1 gold=9 --out loot.csv; weights @loot.csv; let old = odds gem");
  await tetro.removeFile("gone.csv");
  tetro.answer("accept");
  await tetro.chooseFile("loot.csv", "item,weight\nruby,1\ngold,1\n");
  await tetro.reload();

  const results = await tetro.run(
    "weights @loot.csv --quiet; let new = odds ruby; echo $first $old $new",
  );
  await expect(results).toHaveText("1/4 1/10 1/2");
});

test("a session whose large file is gone keeps its start, and hands over its text", async ({
  tetro,
}) => {
  const loot = `item,weight,note\ngold,3,${"x".repeat(2 ** 20)}\ngem,1,y\n`;
  await tetro.chooseFile("loot.csv", loot);
  await expect(await tetro.run("let early = 1; weights @loot.csv --names item")).toContainText(
    "1/4",
  );
  await tetro.removeFile("loot.csv");
  await tetro.reload();

  await expect(await tetro.run("odds gem")).toContainText("cannot be restored");
  await expect(await tetro.run("echo $early")).toHaveText("1");
  await tetro.chooseFile("loot.csv", loot);
  await expect(await tetro.run("run earlier-work.tetro; odds gem")).toContainText("1/4");
});

test("restoring repeats no tally or question, and completion knows the names", async ({
  tetro,
}) => {
  const saved = [
    "# A saved tetro session, format 2.",
    "deal tgm3 1e15 --tally; audit",
    "odds 6 --as d6 --simulate 1e12 --out odds.csv",
    "let misses = 3",
  ].join("\n");
  await tetro.chooseFile("long.tetro", saved);
  await tetro.run("run long.tetro --quiet");
  await tetro.reload();

  await tetro.prompt.fill("echo $mi");
  await tetro.prompt.press("Tab");
  await expect(tetro.prompt).toHaveText("echo $misses");
  await expect(await tetro.run("echo $misses")).toHaveText("3");
});

test("a restored session simulates as if it had not been left", async ({ tetro }) => {
  const simulation = "odds 6 --as d6 --simulate 9999";
  await tetro.run(`seed 1; ${simulation}`);
  await tetro.reload();

  const expected = native(`seed 1; ${simulation} --quiet; ${simulation} --json`);
  await expect(await tetro.run(`${simulation} --json`)).toHaveText(expected);
});

test("after a reload, a table downloads as it was, whatever became of its file", async ({
  tetro,
}) => {
  const download = (name: string) => tetro.downloaded(() => tetro.button(name).click());
  const files = async () => [
    await download("CSV: download pick.csv"),
    await download("Workbook: download weights.xlsx"),
  ];
  await tetro.chooseFile("loot.csv", LOOT);
  await tetro.start(`seed random; weights @loot.csv; pick 20000; ${ENDLESS}`);
  await expect(tetro.last.locator(".sequence")).toBeVisible();
  await tetro.prompt.press("Escape");
  const before = await files();
  await tetro.removeFile("loot.csv");
  await tetro.reload();

  expect(await files()).toEqual(before);
  expect(before[0]?.bytes.length).toBeGreaterThan(2 ** 16);
});

test("a reload during a run keeps the finished statements and their files", async ({ tetro }) => {
  await tetro.start(`let y = 5; weights A=1 B=2 --out w.csv; ${ENDLESS}`);
  await expect(tetro.last.getByRole("progressbar")).toBeVisible();
  await tetro.reload();

  await expect(tetro.last).toContainText("Stopped");
  await expect(await tetro.run("weights @w.csv --quiet; echo $y")).toHaveText("5");
});

test("a run that has ended is kept, and a large one pushes out no small one", async ({
  tetro,
  page,
}) => {
  await tetro.run("echo small");
  await tetro.run("bag 9e6 --out a.txt");
  await tetro.run("echo last");
  await page.reload();

  await expect(tetro.entries.getByRole("heading")).toHaveText(["echo small", "echo last"]);
});

test("the page works where no Blob can be stored, and asks that its work be kept", async ({
  tetro,
  page,
}) => {
  await page.addInitScript(() => {
    const { put } = Object.getOwnPropertyDescriptors(IDBObjectStore.prototype);
    IDBObjectStore.prototype.put = function (value: unknown, key) {
      JSON.stringify(value, (_, part: unknown) => {
        if (part instanceof Blob) {
          throw new DOMException("no blobs", "DataCloneError");
        }
        return part;
      });
      return put.value?.call(this, value, key) as IDBRequest<IDBValidKey>;
    };
    navigator.storage.persist = () => Promise.resolve(Boolean((document.title = "asked")));
  });
  await tetro.reload();
  await tetro.chooseFile("loot.csv", LOOT);
  await expect(page).toHaveTitle("asked");
  await tetro.reload();

  await expect(await tetro.run("weights @loot.csv; odds gem")).toContainText("1/4");
});

test("the page works where nothing can be stored, and says so", async ({ tetro, page }) => {
  await page.addInitScript(() => Object.defineProperty(window, "indexedDB", { value: undefined }));
  await tetro.reload();

  await expect(page.getByRole("alert")).toContainText("not keeping your work");
  await expect(await tetro.run("echo still")).toHaveText("still");
});

/** The records that the page of the first release wrote, and a link that it made. */
const FIRST_RELEASE = JSON.parse(
  readFileSync(join(import.meta.dirname, "data/first-release.json"), "utf8"),
) as { link: string; records: { key: string[]; value?: unknown; files?: [string, string][] }[] };

async function storeAsFirstRelease(tetro: Tetro, stored = FIRST_RELEASE.records): Promise<void> {
  await tetro.page.evaluate(
    (records) =>
      new Promise((resolve) => {
        const opening = indexedDB.open("tetro");
        opening.onsuccess = () => {
          const store = opening.result.transaction("work", "readwrite").objectStore("work");
          store.clear();
          for (const { key, value, files } of records) {
            const blobs = files?.map(([name, text]) => [name, new Blob([text])] as const);
            store.put(blobs ? new Map(blobs) : value, key);
          }
          store.transaction.oncomplete = () => resolve(undefined);
        };
      }),
    stored,
  );
  await tetro.reload();
  await tetro.settle();
}

test("the work that the first release stored opens whole", async ({ tetro, page }) => {
  await storeAsFirstRelease(tetro);
  await expect(tetro.entries.locator(".typed")).toHaveCount(4);
  await expect(tetro.prompt).toHaveText("echo unfinished");
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  await tetro.prompt.press("ArrowUp");
  await expect(tetro.prompt).toHaveText("bag 3");
  const { bytes } = await tetro.downloaded(() => tetro.button("Download a.txt").click());
  expect(bytes.toString()).toBe("hi\n");

  await tetro.removeFile("loot.csv");
  await tetro.reload();
  const dealt = native("seed 42; bag 14").slice(3);
  const results = await tetro.run("echo $old $r; next 11");
  await expect(results.locator(".report-body")).toHaveText(["1/4 7+1", dealt]);

  await tetro.showView("Script");
  await tetro.button("Run the script").click();
  await expect(tetro.last.locator(".report")).toHaveText("2+3");
});

test("so do its lessons, and its links with the work on them", async ({ tetro, page }) => {
  await storeAsFirstRelease(tetro);
  await tetro.open("#lesson=tour");
  await expect(page.locator(".lesson .sequence")).toHaveText(native("seed 7; bag 14"));
  await tetro.open("#lesson=birthdays");
  await expect(page.locator(".strays")).toContainText("deal d365 31");

  await tetro.follow(tetro.address + FIRST_RELEASE.link);
  await expect(await tetro.run("echo $s $kept")).toHaveText("2+3 3+4");
});

test("a word of the first release that starts with a long dash stays a word", async ({ tetro }) => {
  const session = { seed: "1", statements: "pool —yes no\n" };
  await storeAsFirstRelease(tetro, [{ key: ["own", "transcript"], value: { session, runs: [] } }]);

  await expect((await tetro.run("pool")).getByRole("rowheader")).toHaveText(["—yes", "no"]);
});
