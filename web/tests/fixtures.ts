// The page, as the tests drive it.

import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { readFile } from "node:fs/promises";
import { startHost } from "./host";

export const LOOT = "item,weight\ngold,3\ngem,1\n";
/** Work that only Stop ends. */
export const ENDLESS = "repeat 1e14 { let x = 2 }";
export const PHONE = { width: 360, height: 740 };

export class Tetro {
  readonly prompt: Locator;
  readonly script: Locator;
  readonly entries: Locator;
  /** The results of the last run. */
  readonly last: Locator;

  constructor(
    readonly page: Page,
    readonly address: string,
  ) {
    this.prompt = page.getByRole("textbox", { name: "Prompt" });
    this.script = page.getByRole("textbox", { name: "Script" });
    this.entries = page.locator(".entry");
    this.last = this.entries.last().locator(".results");
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  async open(hash = ""): Promise<void> {
    await this.page.goto(this.address + hash);
    await expect(this.button("Share")).toBeVisible();
  }

  /** Reloads once the store has caught up: a test is quicker from key to reload than a hand. */
  async reload(): Promise<void> {
    await this.page.evaluate(
      () =>
        new Promise((resolve) => {
          const opening = indexedDB.open("tetro");
          opening.onsuccess = () => {
            opening.result.transaction("work").objectStore("work").count().onsuccess = resolve;
            opening.result.close();
          };
        }),
    );
    await this.page.reload();
    await expect(this.button("Share")).toBeVisible();
  }

  /** The same page in another tab. */
  async newTab(): Promise<Tetro> {
    const other = new Tetro(await this.page.context().newPage(), this.address);
    await other.open();
    return other;
  }

  async showView(name: "Prompt" | "Script" | "Lessons"): Promise<void> {
    const tab = this.page.getByRole("link", { name, exact: true });
    await tab.click();
    await expect(tab).toHaveAttribute("aria-current", "page");
  }

  /** Gives this answer to the next question that the page asks. */
  answer(verb: "accept" | "dismiss"): void {
    this.page.once("dialog", (dialog) => void dialog[verb]());
  }

  async sharedLink(): Promise<string> {
    await this.button("Share").click();
    const link = await this.page.getByRole("textbox", { name: "Link" }).inputValue();
    await this.page.keyboard.press("Escape");
    return link;
  }

  async follow(link: string): Promise<void> {
    await this.page.goto(link);
    await expect(this.page.getByText("came from a link")).toBeVisible();
    await this.settle();
  }

  /** Waits until nothing is running. */
  async settle(): Promise<void> {
    await expect(this.page.locator(".button.stop")).toHaveCount(0);
  }

  /** Enters a line at the prompt. */
  async start(line: string): Promise<void> {
    await this.prompt.fill(line);
    await this.prompt.press("Enter");
    await expect(this.entries.last().getByRole("heading")).toHaveText(line);
  }

  /** Enters a line at the prompt, and gives its results once it has ended. */
  async run(line: string): Promise<Locator> {
    await this.start(line);
    await this.settle();
    return this.last;
  }

  async runScript(text: string): Promise<Locator> {
    await this.showView("Script");
    await this.script.fill(text);
    await this.button("Run the script").click();
    await this.settle();
    return this.last;
  }

  /** Clicks a button that asks for a file, and chooses one. */
  async choose(button: string, name: string, content: Buffer | string): Promise<void> {
    const chooser = this.page.waitForEvent("filechooser");
    await this.button(button).click();
    await (await chooser).setFiles({ name, buffer: Buffer.from(content), mimeType: "text/plain" });
  }

  /** Offers a file under Files, and gives what the page says of it. */
  async chooseFile(name: string, content: Buffer | string): Promise<string> {
    await this.button("Files").click();
    await this.choose("Choose files", name, content);
    const said = await this.page
      .getByRole("dialog")
      .getByRole("status")
      .getByText(/^(Added|.* was not)/)
      .innerText();
    await this.button("Close").click();
    return said;
  }

  async removeFile(name: string): Promise<void> {
    await this.button("Files").click();
    await this.button(`Remove ${name}`).click();
    await this.button("Close").click();
  }

  /** The file that an action downloads. */
  async downloaded(action: () => Promise<unknown>): Promise<{ name: string; bytes: Buffer }> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), action()]);
    return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
  }
}

/** Every test also checks that the page threw nothing, and asked for nothing but its own files. */
export const test = base.extend<{ tetro: Tetro }, { address: string }>({
  address: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from it.
    async ({}, use) => {
      const { server, address } = await startHost();
      await use(address);
      server.close();
    },
    { scope: "worker" },
  ],

  tetro: async ({ context, page, address }, use) => {
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) {
        faults.push(message.text());
      }
    });
    context.on("request", (request) => {
      const isOwn = request.url().startsWith(address) || request.url().startsWith("blob:");
      if (!isOwn || request.method() !== "GET") {
        faults.push(`${request.method()} ${request.url()}`);
      }
    });

    const tetro = new Tetro(page, address);
    await tetro.open();
    await use(tetro);
    expect(faults).toEqual([]);
  },
});

export { expect };
