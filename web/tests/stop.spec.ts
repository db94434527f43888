import { ENDLESS, expect, test } from "./fixtures";
import { native } from "./native";

test("Stop ends long work, and the session goes on as if it had not begun", async ({ tetro }) => {
  await tetro.run("seed 42; let x = 1; bag 3");
  await tetro.start(`let y = 5; ${ENDLESS}`);
  await expect(tetro.last.getByRole("progressbar")).toBeVisible();
  expect(await tetro.page.evaluate(() => crossOriginIsolated)).toBe(false);

  await tetro.button("Stop this line").click();
  await expect(tetro.last).toContainText("Stopped");

  const results = await tetro.run("echo $x $y; next 11");
  const dealt = native("seed 42; bag 14").slice(3);
  await expect(results.locator(".report-body")).toHaveText(["1 5", dealt]);
});

test("long work shows how far it has come, in view", async ({ tetro }) => {
  await tetro.run("help");
  await tetro.start("help; bag 1e13 --tally");

  await expect(tetro.last).toContainText("Working: 0%");
  await expect(tetro.last.getByRole("progressbar")).toBeInViewport();
});

test("Escape stops too, and a line entered meanwhile waits its turn", async ({ tetro }) => {
  await tetro.start(ENDLESS);
  await tetro.start("echo 12");
  await expect(tetro.last).toContainText("Waiting");
  await tetro.prompt.press("Escape");

  await expect(tetro.entries.first()).toContainText("Stopped");
  await expect(tetro.last).toHaveText("12");
});

test("Escape stops a loop that shows a great deal, and earlier results stay", async ({ tetro }) => {
  await tetro.run("let i = 0; echo early");
  await tetro.start("for i in 1..1000000 { bag 50 }");
  await expect(tetro.last.locator(".sequence").first()).toBeAttached();
  await tetro.prompt.press("Escape");

  // A worker that had to be ended would give an error in place of this.
  await expect(tetro.last.locator(".callout").last()).toContainText("Stopped.");
  await expect(tetro.entries.first().locator(".results")).toHaveText("early");
  await expect(await tetro.run("echo $i")).toHaveText("0");
});

test("a worker that cannot hear Stop is ended, and the session is replayed", async ({ tetro }) => {
  await tetro.run("seed 42; bag 3");
  await tetro.page.evaluate(() => {
    URL.revokeObjectURL = () => undefined;
  });
  await tetro.start(ENDLESS);
  await tetro.button("Stop this line").click();
  await expect(tetro.last).toContainText("did not stop, and was ended");

  const results = await tetro.run("next 11");
  await expect(results.locator(".sequence")).toHaveText(native("seed 42; bag 14").slice(3));
});
