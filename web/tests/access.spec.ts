// The page suits everyone: by its size, its screens, and the rules of accessibility.

import AxeBuilder from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "./fixtures";
import { DIST } from "./host";

const MOST_BYTES = 3_000_000;

test("all its files together are under 3 MB, gzipped", () => {
  const sizes = readdirSync(DIST, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((file) => gzipSync(readFileSync(join(file.parentPath, file.name))).length);
  const total = sizes.reduce((sum, size) => sum + size);

  console.log(`${total} bytes, gzipped`);
  expect(total).toBeLessThan(MOST_BYTES);
});

async function expectAccessible(page: Page): Promise<void> {
  const { violations } = await new AxeBuilder({ page }).analyze();
  const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  expect(found).toEqual([]);

  const spilling = await page
    .locator("html, .transcript, .lessons")
    .evaluateAll((boxes) => boxes.filter((box) => box.scrollWidth > box.clientWidth).length);
  expect(spilling).toBe(0);
}

const SCREENS = [
  { name: "a light laptop", colorScheme: "light", viewport: { width: 1280, height: 800 } },
  { name: "a dark phone", colorScheme: "dark", viewport: { width: 360, height: 740 } },
] as const;

for (const { name, ...screen } of SCREENS) {
  test.describe(`on ${name}`, () => {
    test.use(screen);

    test("the prompt and its results pass axe, and fit", async ({ tetro, page }) => {
      await tetro.run(
        "bag 9 --explain; odds I within 3; drought I; pool; help; verify II; design AB BC",
      );
      await tetro.run("bgg");
      await expectAccessible(page);
    });

    test("the editor and the dialogs pass axe, and fit", async ({ tetro, page }) => {
      await tetro.runScript('# A comment\nlet x = "a"\necho $x --out a.txt');
      await expectAccessible(page);

      for (const dialog of ["Files", "Share"]) {
        await tetro.button(dialog).click();
        await expectAccessible(page);
        await page.keyboard.press("Escape");
      }
    });

    test("the lessons pass axe, and fit", async ({ tetro, page }) => {
      await tetro.open("#lessons");
      await expectAccessible(page);

      await page.getByRole("link", { name: "The birthday problem" }).click();
      await tetro.button("Run step 1").click();
      await tetro.settle();
      await expectAccessible(page);
    });
  });
}

test("a screen reader is told each answer", async ({ tetro, page }) => {
  await tetro.run("odds I within 3");

  await expect(page.getByRole("status")).toContainText("3/7");
});

test("Tab leaves an empty prompt, and Shift-Tab any editor", async ({ tetro }) => {
  await tetro.prompt.press("Tab");
  await expect(tetro.button("Run this line")).toBeFocused();

  await tetro.open("#script");
  await tetro.script.press("Shift+Tab");
  await expect(tetro.button("Run the script")).toBeFocused();
});

test("the theme and the text size can be changed, and are remembered", async ({ tetro, page }) => {
  await tetro.button("Switch between light and dark").click();
  await tetro.button("Change the text size").click();
  await tetro.reload();

  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  await expect(page.locator("html")).toHaveCSS("font-size", "20px");
});
