import { randomBytes } from "node:crypto";
import { expect, LOOT, test, Tetro } from "./fixtures";
import { native } from "./native";

test("a chosen file is read by its name", async ({ tetro }) => {
  await tetro.chooseFile("my loot.csv", Buffer.from(LOOT));

  await expect(await tetro.run('weights @"my loot.csv"; odds gem')).toContainText("1/4 = 25%");
});

test("a dropped file is added, and not pasted into the prompt", async ({ tetro, page }) => {
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "loot.csv"));
    return transfer;
  }, LOOT);
  await tetro.prompt.dispatchEvent("drop", { dataTransfer });
  await expect(tetro.button("Remove loot.csv")).toBeVisible();
  await tetro.button("Close").click();

  await tetro.prompt.pressSequentially("weights @lo");
  await expect(page.getByRole("option")).toHaveText(["loot.csv"]);
  await tetro.prompt.press("Tab");
  await expect(tetro.prompt).toHaveText("weights @loot.csv");
});

test("a missing file says how to add one", async ({ tetro }) => {
  await expect(await tetro.run("weights @loot.csv")).toContainText("drop it on the page");
});

test("--out downloads what the native program writes", async ({ tetro }) => {
  const { name, bytes } = await tetro.downloaded(() => tetro.run("seed 3; bag 70 --out a.json"));

  expect(name).toBe("a.json");
  expect(bytes.toString().trimEnd()).toBe(native("seed 3; bag 70 --json"));
});

test("a workbook that is written reads back", async ({ tetro }) => {
  const write = () => tetro.run("weights gold=3 gem=1 --out loot.xlsx");
  await tetro.chooseFile("copy.xlsx", (await tetro.downloaded(write)).bytes);

  const results = await tetro.run("reset; weights @copy.xlsx --quiet; odds gem");
  await expect(results).toContainText("1/4 = 25%");
});

test("save downloads a script that the native program replays", async ({ tetro }) => {
  const dealt = await (await tetro.run("bag 21")).locator(".sequence").textContent();
  const { name, bytes } = await tetro.downloaded(() => tetro.run("save class.tetro"));

  expect(name).toBe("class.tetro");
  expect(native(bytes.toString())).toBe(dealt);
});

test("save does not replace a file without --force", async ({ tetro }) => {
  await tetro.chooseFile("class.tetro", Buffer.from("echo mine"));

  await expect(await tetro.run("save class.tetro")).toContainText("is there already");
  await expect(await tetro.run("run class.tetro")).toContainText("mine");
});

test("a file past the limit is refused, and nothing is written", async ({ tetro }) => {
  await expect(await tetro.run("bag 1e8 --out big.txt")).toContainText("limit of 64 MiB");
  await expect(await tetro.run("verify @big.txt")).toContainText("there is no file");
});

test("a file is replaced only if the user agrees, and never by --out", async ({ tetro }) => {
  await tetro.chooseFile("loot.csv", LOOT);
  tetro.answer("dismiss");
  expect(await tetro.chooseFile("loot.csv", "item,weight\ngem,1\n")).toContain("not replaced");

  await expect(await tetro.run("weights a=1 --out loot.csv")).toContainText(
    "a file that you added",
  );
  await expect(await tetro.run("weights @normal/loot.csv; odds gem")).toContainText("1/4");
  await expect(await tetro.run("weights @hard/loot.csv")).toContainText("would both be");
});

test("a double click removes one file, which can be brought back", async ({ tetro, page }) => {
  const rows = page.locator(".file-list code");
  await tetro.run("echo 1 --out a.txt; echo 2 --out b.txt; echo 3 --out c.txt");
  await tetro.button("Files").click();
  await tetro.button("Remove a.txt").dblclick();
  await expect(rows).toHaveText(["b.txt", "c.txt"]);

  await tetro.button("Undo removing a.txt").click();
  await expect(rows).toHaveText(["b.txt", "c.txt", "a.txt"]);
});

test("a file that does not fit is refused by name, and the next is kept", async ({
  page,
  context,
  address,
}) => {
  // The context is a private one. Chromium reads the quota once, so it is set before the page opens.
  const browser = await context.newCDPSession(page);
  const { origin } = new URL(address);
  await browser.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 500_000 });
  const tetro = new Tetro(page, address);
  await tetro.open();

  expect(await tetro.chooseFile("big.bin", randomBytes(2_000_000))).toContain(
    "big.bin was not added",
  );
  await tetro.chooseFile("loot.csv", LOOT);
  await tetro.run("let kept = 1");
  await tetro.reload();
  await expect(await tetro.run("echo $kept")).toHaveText("1");
  await tetro.button("Files").click();
  await expect(page.locator(".file-list code")).toHaveText(["loot.csv"]);
});

test("each result's button gives the file that it wrote", async ({ tetro }) => {
  await tetro.run("echo first --out a.txt");
  await tetro.run("echo second --out a.txt");
  await tetro.reload();
  const { bytes } = await tetro.downloaded(() => tetro.button("Download a.txt").first().click());

  expect(bytes.toString()).toBe("first\n");
});

test("a name is found whether or not its accent is composed", async ({ tetro }) => {
  await tetro.chooseFile("cafe\u0301.csv", LOOT);

  await expect(await tetro.run("weights @caf\u00e9.csv; odds gem")).toContainText("1/4");
  await expect(await tetro.run("weights @cafe\u0301.csv; odds gold")).toContainText("3/4");
});
