import type { Locator } from "@playwright/test";
import { readdirSync } from "node:fs";
import { join, parse } from "node:path";
import { ENDLESS, expect, PHONE, test, type Tetro } from "./fixtures";
import { native } from "./native";

const LESSONS = readdirSync(join(import.meta.dirname, "../../scripts")).map(
  (file) => parse(file).name,
);

async function runStep(tetro: Tetro, number: number): Promise<void> {
  await tetro.button(`Run step ${number}`).click();
  await tetro.settle();
}

function codeOf(tetro: Tetro, number: number): Locator {
  return tetro.page.getByRole("textbox", { name: `Code of step ${number}`, exact: true });
}

function resultsOf(tetro: Tetro, number: number): Locator {
  return tetro.page.locator(".step-results").nth(number - 1);
}

/** Runs every step. Each must show a result, which is then in view and has the focus. */
async function playThrough(tetro: Tetro, name: string): Promise<void> {
  await tetro.open(`#lesson=${name}`);
  await expect(tetro.button("Run step 1")).toBeVisible();

  const steps = await tetro.page.locator(".step-results").all();
  for (const [place, results] of steps.entries()) {
    await tetro.button(`Run step ${place + 1}`).press("Enter");
    await expect(results).toBeFocused();
    await expect(results.locator(".results > *").first()).toBeInViewport();
  }
}

async function enter(tetro: Tetro, line: string): Promise<Locator> {
  const code = tetro.page.getByRole("textbox", { name: "Code of your own lines" });
  await code.fill(line);
  await code.press("Enter");
  await expect(tetro.entries.last().getByRole("heading")).toHaveText(line);
  await expect(code).not.toContainText(line);
  await tetro.settle();
  return tetro.last;
}

test("the list has every lesson", async ({ tetro, page }) => {
  await tetro.open("#lessons");

  expect(LESSONS).toContain("tour");
  await expect(page.locator(".contents").getByRole("link")).toHaveCount(LESSONS.length);
});

/** What the prose of some lessons speaks of, and so what their steps must show. */
const CLAIMS: Record<string, [prose: string, shown: RegExp][]> = {
  blocks: [["a set of your own", /Sheet to print/]],
  "check-my-game": [["add the log under Files", /Every bag is whole/]],
  droughts: [
    ["NES Tetris only rolls again", /mean 6\.2/],
    ["The Grand Master rolls", /mean 6/],
    ["makes a promise", /mean 6/],
  ],
  experiment: [["Fifty is the likeliest", /507\.959%/]],
  shuffle: [
    ["favours B", /^chance 37\.04%/],
    ["itself or an earlier one", /chance 33\.33%/],
    ["An audit of many", /^no.*one from 0 to i/],
  ],
};

for (const name of LESSONS) {
  test(`${name} shows what it claims, and its things to try work`, async ({ tetro, page }) => {
    await playThrough(tetro, name);
    for (const [prose, shown] of CLAIMS[name] ?? []) {
      await expect(page.locator(".step", { hasText: prose }).locator(".results")).toHaveText(shown);
    }

    await expect(tetro.button("Run your own lines")).toBeVisible();
    for (const sample of await page.locator("button.sample").all()) {
      await sample.click();
      await tetro.settle();
    }
    await expect(tetro.entries).toHaveCount(await page.locator("button.sample").count());
    await expect(page.locator(".lesson .results .callout")).toHaveCount(0);
    await expect(page.locator(".lesson")).not.toContainText("# guard");
  });
}

test("a lesson opens with its question, and holds back the later steps", async ({
  tetro,
  page,
}) => {
  await tetro.open("#lesson=birthdays");

  await expect(page.locator(".guess")).toContainText("How many people");
  await expect(tetro.button("Run step 1")).toBeVisible();
  await expect(tetro.button("Run step 2")).toBeHidden();

  await codeOf(tetro, 1).focus();
  await expect(page.getByText("Ctrl-Enter").first()).toBeVisible();
  await tetro.button("Run step 1").dblclick();
  await expect(tetro.button("Run step 2")).toBeVisible();
  await expect(resultsOf(tetro, 2)).toBeEmpty();
});

test("a changed step runs again with those after it, and survives a reload", async ({ tetro }) => {
  const dealt = tetro.page.locator(".lesson .sequence");
  await tetro.open("#lesson=tour");
  await runStep(tetro, 1);
  await runStep(tetro, 2);
  await expect(dealt).toHaveText(native("seed 42; bag 14"));

  await tetro.page.getByRole("textbox", { name: "Code of step 1" }).fill("seed 7");
  await runStep(tetro, 1);
  await expect(dealt).toHaveText(native("seed 7; bag 14"));

  await tetro.reload();
  await expect(dealt).toHaveText(native("seed 7; bag 14"));

  await tetro.button("Undo your changes to step 1").click();
  await expect(tetro.page.locator(".out-of-date:visible")).toHaveCount(2);
  await runStep(tetro, 1);
  await expect(dealt).toHaveText(native("seed 42; bag 14"));
});

test("a step that fails hides those after it, until it is mended", async ({ tetro, page }) => {
  const code = page.getByRole("textbox", { name: "Code of step 1" });
  await tetro.open("#lesson=tour");
  await runStep(tetro, 1);

  await code.fill("sede 7");
  await runStep(tetro, 1);
  await expect(tetro.button("Run step 2")).toBeHidden();

  await code.fill("seed 7");
  await runStep(tetro, 1);
  await expect(tetro.button("Run step 2")).toBeVisible();
});

test("an edited step is out of date, and runs before a later one", async ({ tetro, page }) => {
  await tetro.open("#lesson=birthdays");
  await runStep(tetro, 1);
  await runStep(tetro, 2);
  await codeOf(tetro, 1).fill("let people = 50");
  await expect(page.locator(".out-of-date:visible")).toHaveCount(2);
  await tetro.reload();
  await expect(page.locator(".out-of-date:visible")).toHaveCount(2);

  await runStep(tetro, 3);
  await expect(resultsOf(tetro, 2).locator(".answer strong")).toHaveText("97.04%");
  await expect(resultsOf(tetro, 3)).toContainText("49");
  await expect(page.locator(".out-of-date:visible")).toHaveCount(0);
});

test("the shuffle lesson takes a fourth card, and a changed loop", async ({ tetro }) => {
  await tetro.open("#lesson=shuffle");
  const written = await codeOf(tetro, 1).innerText();
  await codeOf(tetro, 1).fill(written.replace("B, C]", "B, C, D]"));
  for (const step of [1, 2, 3, 4]) {
    await runStep(tetro, step);
  }

  await expect(tetro.page.locator(".answer strong")).toHaveText(["29.3%", "25%"]);

  // A card that must move never stays in its place.
  const mended = await codeOf(tetro, 4).innerText();
  await codeOf(tetro, 4).fill(mended.replace("1..$n", "2..$n").replace("($i)", "($i - 1)"));
  await runStep(tetro, 4);
  await expect(resultsOf(tetro, 4).locator(".answer strong")).toHaveText("33.33%");
});

test("the pity lesson's later steps follow its sure chest", async ({ tetro }) => {
  await playThrough(tetro, "pity");
  const written = await codeOf(tetro, 4).innerText();
  await codeOf(tetro, 4).fill(written.replace("sure = 50", "sure = 80"));
  await runStep(tetro, 4);

  await expect(resultsOf(tetro, 5)).toContainText("1 to 80");
});

test("the learner's own lines are kept, and are shared", async ({ tetro, page }) => {
  await playThrough(tetro, "blocks");
  await enter(tetro, "randomizer mine { give pick([a, b, c]) }");
  await expect(await enter(tetro, "odds a --as mine")).toContainText("1/3");
  await runStep(tetro, 2);
  await tetro.reload();

  await expect(tetro.entries).toHaveCount(2);
  await expect(tetro.last).toContainText("1/3");
  await expect(page.locator(".turn")).toBeInViewport();
  expect(await tetro.sharedLink()).toContain("randomizer%20mine");

  tetro.answer("accept");
  await tetro.button("Begin again").click();
  await runStep(tetro, 1);
  await expect(resultsOf(tetro, 1).locator(".report")).toBeInViewport();
});

test("a lesson that is reloaded writes no file", async ({ tetro, page }) => {
  const downloads: string[] = [];
  page.on("download", (download) => downloads.push(download.suggestedFilename()));
  await tetro.open("#lesson=tour");
  await codeOf(tetro, 1).fill("echo mine --out mine.txt");
  await tetro.downloaded(() => runStep(tetro, 1));
  await tetro.removeFile("mine.txt");
  await tetro.reload();
  await expect(tetro.button("Run step 2")).toBeVisible();
  await tetro.button("Files").click();

  await expect(page.getByRole("dialog").getByRole("listitem")).toHaveCount(0);
  expect(downloads).toEqual(["mine.txt"]);
});

test("a lesson keeps its place, and the list shows it", async ({ tetro, page }) => {
  await tetro.open("#lesson=tour");
  for (const step of [1, 2, 3, 4, 5]) {
    await runStep(tetro, step);
  }
  await expect(page.locator(".lesson .title")).not.toBeInViewport();
  await tetro.showView("Prompt");
  await tetro.showView("Lessons");
  await expect(resultsOf(tetro, 5)).toBeInViewport();

  await codeOf(tetro, 6).focus();
  for (let press = 0; press < 12; press++) {
    await page.keyboard.press("Shift+Tab");
  }
  const bar = await page.locator(".lesson-bar").boundingBox();
  const focused = await page.locator(":focus").boundingBox();
  expect(focused?.y).toBeGreaterThanOrEqual((bar?.y ?? 0) + (bar?.height ?? 0));

  await codeOf(tetro, 6).fill(ENDLESS);
  await tetro.button("Run step 6").click();
  await expect(resultsOf(tetro, 6).getByRole("progressbar")).toBeVisible();
  await tetro.reload();
  await expect(tetro.button("Run step 6")).toBeInViewport();

  await tetro.button("Run step 6").click();
  await page.getByRole("link", { name: "All lessons" }).click();
  await page.getByRole("link", { name: "5 of" }).click();
  await expect(tetro.button("Run step 6")).toBeInViewport();

  await page.emulateMedia({ media: "print" });
  expect(await page.evaluate(() => document.body.offsetHeight)).toBeGreaterThan(1000);
});

test("methods measures more than nothing", async ({ tetro }) => {
  const results = await tetro.run("methods");

  await expect(results.getByRole("row")).toHaveCount(4);
  await expect(results.getByRole("cell", { name: /^0 ns/ })).toHaveCount(0);
});

test("on a phone, the code has the full width, and the controls suit a finger", async ({
  tetro,
  page,
}) => {
  await page.setViewportSize(PHONE);
  await tetro.open("#lesson=shuffle");

  expect((await codeOf(tetro, 1).boundingBox())?.width).toBeGreaterThan(300);
  const indented = codeOf(tetro, 1).locator(".cm-line", { hasText: "let held" });
  await expect(indented).toHaveAttribute("style", /--indent: 4ch/);
  for (const control of await page.locator("a:visible, button:visible").all()) {
    expect((await control.boundingBox())?.height).toBeGreaterThanOrEqual(44);
  }
});
