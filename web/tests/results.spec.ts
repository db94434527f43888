import type { Locator } from "@playwright/test";
import { expect, PHONE, test } from "./fixtures";
import { native } from "./native";

test("a table is a real table", async ({ tetro }) => {
  const results = await tetro.run("weights gold=3 gem=1");

  await expect(results.getByRole("columnheader").first()).toHaveText("item");
  await expect(results.getByRole("rowheader")).toHaveText(["gold", "gem"]);
  await expect(results.getByRole("row", { name: "gem" })).toContainText("25%");
});

test("a chart is drawn, and can be folded away", async ({ tetro }) => {
  const chart = (await tetro.run("drought I")).locator(".chart svg");
  await expect(chart).toBeVisible();

  await tetro.button("Chart").click();
  await expect(chart).toBeHidden();
});

test("a table downloads as CSV", async ({ tetro }) => {
  await tetro.run("weights gold=3 gem=1");
  const csv = tetro.button("CSV: download weights.csv");
  const { name, bytes } = await tetro.downloaded(() => csv.click());

  expect(name).toBe("weights.csv");
  expect(bytes.toString()).toMatch(/^name,weight,.*\ngold,3.*\ngem,1.*\n$/);
});

test("a chart downloads as SVG", async ({ tetro }) => {
  await tetro.run("drought I");
  const svg = tetro.button("SVG: download drought.svg");
  const { bytes } = await tetro.downloaded(() => svg.click());

  expect(bytes.toString()).toMatch(/^<svg [^]*<rect [^]*<\/svg>\n$/);
});

test("blocks are drawn, and have a sheet to preview and print", async ({ tetro }) => {
  await expect(await tetro.run("design AB BC")).not.toContainText("#");
  const results = await tetro.run("blocks ABCDEF");
  await expect(results.locator(".face")).toHaveText(["A", "B", "C", "D", "E", "F"]);
  await results.getByRole("button", { name: "Preview" }).click();
  await expect(results.locator(".sheet svg")).toBeInViewport();
  const sheet = tetro.button("Sheet to print: download blocks.svg");
  const { bytes } = await tetro.downloaded(() => sheet.click());

  expect(bytes.toString()).toMatch(/<svg [^>]*width="[\d.]+mm"/);
});

test("a long sequence shows its start, and counts the rest", async ({ tetro }) => {
  const results = await tetro.run("seed 5 --quiet; bag 1e9");

  await expect(results.locator(".sequence")).toHaveText(native("seed 5; bag 1000"));
  await expect(results).toContainText("and 999,999,000 more");
});

test("a run with too many results says how many it left out", async ({ tetro }) => {
  const results = await tetro.run("repeat 1500 { echo again }");

  await expect(results.locator(".report")).toHaveCount(1000);
  await expect(results.locator(".warning")).toContainText("500");

  const long = await tetro.run("for i in 1..30 { bag 1000 }");
  await expect(long.locator(".report")).toHaveCount(20);
});

test("a text too large to show is left out", async ({ tetro }) => {
  const results = await tetro.run('let t = "ab"; repeat 23 { let t = "$t$t" }; echo $t');

  await expect(results.locator(".warning")).toContainText("left out the last 1;");
  await expect(results.locator(".report")).toHaveCount(0);
});

test("names that look like markup stay text everywhere", async ({ tetro, page }) => {
  const names = ["<img src=x id=made>", "</text><g id=made>", "<script id=made>", "&lt;"];
  const table = names.map((name) => `"${name}"=1`).join(" ");

  const weights = await tetro.run(`weights ${table}`);
  await expect(weights.getByRole("rowheader")).toHaveText(names);
  await tetro.button("Chart").click();
  await expect(weights.locator(".chart svg")).toBeInViewport();
  await expect(weights.locator(".chart")).toContainText("</text><g id=");

  await expect(await tetro.run("pick 200")).toContainText("<img src=x id=made>");
  await expect(await tetro.run('deal "<b id=made>" 1')).toContainText("<b id=made>");
  await expect(await tetro.runScript("# <i id=made>")).toContainText("<i id=made>");
  await tetro.chooseFile("<u id=made>.txt", Buffer.from("a"));
  await tetro.reload();

  await expect(tetro.entries).toHaveCount(4);
  await expect(page.locator("#made")).toHaveCount(0);
});

test("the answer comes first, and one chance has no chart", async ({ tetro }) => {
  const results = await tetro.run(
    "odds 6 within 4 --list --as d6; wait 6 --as d6; distribution sum within 3 --as d6",
  );

  await expect(results.locator(".report > :first-child strong")).toHaveText([
    "51.77%",
    "6",
    "10.5",
  ]);
  await expect(results.locator(".report").first().locator(".chart")).toHaveCount(0);
  await expect((await tetro.run("odds 2d6 == 12")).getByRole("button")).not.toContainText([
    "Chart",
  ]);
});

test("a table has its chart's bins, and none starts below the least value", async ({ tetro }) => {
  const rolls = (await tetro.run("wait 6 --as d6")).getByRole("rowheader");
  await expect(rolls.first()).toHaveText("1");
  await expect(rolls.nth(25)).toHaveText("26");

  const sums = (await tetro.run("distribution sum within 2 --as d100")).getByRole("rowheader");
  await expect(sums.first()).toHaveText(/^2-/);
});

test("a large table downloads as CSV and as a workbook, made at the click", async ({ tetro }) => {
  await tetro.run("seed 1 --quiet; bag 20000");
  const csv = await tetro.downloaded(() => tetro.button("CSV: download bag.csv").click());
  expect(csv.bytes.toString().trimEnd().split("\n")).toHaveLength(20_001);

  await tetro.run("wait 1 --as d100");
  const waits = await tetro.downloaded(() => tetro.button("CSV: download wait.csv").click());
  expect(waits.bytes.toString()).not.toMatch(/\d{201}/);

  await tetro.run("weights café=1 thé=3");
  const book = await tetro.downloaded(() =>
    tetro.button("Workbook: download weights.xlsx").click(),
  );
  await tetro.chooseFile(book.name, book.bytes);
  await expect(await tetro.run("reset; weights @weights.xlsx; odds café")).toContainText(
    "1/4 = 25%",
  );
});

test("a chart stands beside its own table, and not a strategy's", async ({ tetro }) => {
  const results = await tetro.run(
    "maximize distribution if(decide(keep, again) == keep, x, d6) where x = d6",
  );

  await expect(results.getByRole("table")).toHaveCount(2);
  await expect(results.locator(".figure:has(.chart) table")).toContainText("at most");
});

test("printing gives every result, and no controls", async ({ tetro, page }) => {
  await tetro.run("help; help; drought I");
  await page.emulateMedia({ media: "print" });

  await expect(page.getByRole("button")).toHaveCount(0);
  const last = await tetro.last.boundingBox();
  expect(last?.height).toBeGreaterThan(1000);
  expect(await page.evaluate(() => document.body.offsetHeight)).toBeGreaterThan(last?.height ?? 0);
});

/** The labels of some charts that are too small, cut off, or on top of another. */
function badLabels(charts: Locator): Promise<string[]> {
  return charts.evaluateAll((boxes) =>
    boxes.flatMap((box) => {
      const frame = box.getBoundingClientRect();
      const labels = [...box.querySelectorAll("text")];
      const level = labels.filter((label) => !label.hasAttribute("transform"));
      const isBad = (label: SVGTextElement) => {
        const { a, b } = label.getScreenCTM() ?? new DOMMatrix();
        const size = parseFloat(getComputedStyle(label).fontSize) * Math.hypot(a, b);
        const own = label.getBoundingClientRect();
        const overlaps = (other: Element) => {
          const { left, right, top, bottom } = other.getBoundingClientRect();
          const isBeside = own.right <= left || right <= own.left;
          return other !== label && !isBeside && own.top + 2 < bottom && top + 2 < own.bottom;
        };
        const isCut = own.left < frame.left || own.right > frame.right;
        return size < 11.9 || isCut || (level.includes(label) && level.some(overlaps));
      };
      return labels.filter(isBad).map((label) => label.textContent);
    }),
  );
}

test.describe("on a phone, with the largest text", () => {
  test.use({ viewport: PHONE });
  test.beforeEach(({ tetro }) => tetro.button("Change the text size").dblclick());

  test("charts and tables fit, and their labels can be read", async ({ tetro, page }) => {
    const results = await tetro.run(
      "distribution H within 100 --as coin --simulate 10; compare 7-bag nes; " +
        "weights Sword_of_a_thousand_truths_and_then_some=1 gold=3 gem=4; pick 1000 --tally; " +
        "odds H == 1 within 2 --as coin --tree; odds sum == 7 within 2 --as d6 --grid; bag 7 --shapes",
    );
    const folded = results.getByRole("button", { name: "Chart", expanded: false });
    while ((await folded.count()) > 0) {
      await folded.first().click();
    }
    await expect(results.locator(".chart svg")).toHaveCount(7);
    expect(await badLabels(results.locator(".chart"))).toEqual([]);

    const spills = (box: Element) => box.scrollWidth > box.clientWidth;
    expect(await page.locator("html").evaluate(spills)).toBe(false);
    expect(await page.locator(".transcript").evaluate(spills)).toBe(false);
    const bars = (await tetro.run("weights gold=1 gem=3")).locator(".bar-cell div");
    const [one = 0, three = 0] = await bars.evaluateAll((all) =>
      all.map((bar) => bar.getBoundingClientRect().width),
    );
    expect(three / one).toBeCloseTo(3, 1);
  });

  test("a deep tree is drawn to fit, with all of its leaves", async ({ tetro }) => {
    const results = await tetro.run(
      "odds 6 within 3 --as d6 --tree; weights Sword_of_a_thousand_truths=1 gold=3 --quiet; " +
        "odds first != second --tree --title 'A title that is far too long for one line of a phone'",
    );
    const charts = results.locator(".chart");

    await expect(charts.first().locator("text", { hasText: /^\s*\d+\/216\s*$/ })).toHaveCount(8);
    await expect(charts.locator("svg")).toHaveCount(2);
    expect(await badLabels(charts)).toEqual([]);
  });

  test("a table that must scroll has a shadow where there is more", async ({ tetro }) => {
    const box = (await tetro.run("compare 7-bag nes")).locator(".table");
    const edgeWith = async (background: string) => {
      await box.evaluate((it, value) => (it.style.background = value), background);
      await box.scrollIntoViewIfNeeded();
      const { x = 0, y = 0, width = 0, height = 0 } = (await box.boundingBox()) ?? {};
      const clip = { x: x + width - 4, y: y + height / 2, width: 3, height: 10 };
      return tetro.page.screenshot({ clip });
    };
    const hasShadow = async () => !(await edgeWith("")).equals(await edgeWith("none"));

    expect(await hasShadow()).toBe(true);
    await box.evaluate((it) => (it.scrollLeft = it.scrollWidth));
    expect(await hasShadow()).toBe(false);
  });

  test("an option is never broken across lines", async ({ tetro, page }) => {
    const lines = Array.from({ length: 8 }, (_, more) => `odds ${"1".repeat(8 + more)} --as d6`);
    await tetro.run(lines.join("; "));
    await tetro.prompt.fill(lines.join("; "));

    const options = page.locator(":is(.typed, .prompt) .option");
    const pieces = await options.evaluateAll((all) => all.map((it) => it.getClientRects().length));
    expect(pieces).toEqual(Array<number>(16).fill(1));
  });

  test("a script's last answer is in view", async ({ tetro }) => {
    await tetro.showView("Script");
    await tetro.button("Run the script").click();

    await expect(tetro.last.locator(".answer")).toBeInViewport();
  });
});
