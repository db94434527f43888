// The page: its views, and which of them the address asks for.

import { announcer, element } from "./dom";
import { Engine } from "./engine/engine";
import { Lessons } from "./lessons/lessons";
import { routeOf, withoutFiles, type Route } from "./links";
import { notices, notify } from "./notices";
import { Runner } from "./runner";
import { Console } from "./views/console";
import { filesDialog } from "./views/files";
import { createHeader, type Tab } from "./views/header";
import { ScriptPane } from "./views/script";
import { share } from "./views/share";
import { loadWork } from "./work";

const TABS: Record<Route["view"], Tab | undefined> = {
  prompt: "prompt",
  broken: "prompt",
  script: "script",
  shared: undefined,
  lessons: "lessons",
  lesson: "lessons",
};

function sharedScript(route: Route): string | undefined {
  return route.view === "shared" ? route.script : undefined;
}

function sharedBanner(): HTMLElement {
  return element(
    "p",
    { class: "banner" },
    "This script came from a link. Change it freely: your own work is kept apart. ",
    element("a", { href: "#prompt" }, "Back to my work"),
  );
}

export async function start(module: WebAssembly.Module): Promise<void> {
  let route = routeOf(location.hash);
  const shared = sharedScript(route);
  const work = await loadWork(shared);

  // The lessons have a worker of their own, so that long work at the prompt does not hold them up.
  const runner = new Runner(new Engine(module), work.files);
  const lessons = new Lessons(new Runner(new Engine(module), work.files));
  const console = new Console(work, runner);
  const scriptPane = new ScriptPane(work, runner, console);
  const workbench = element("div", { class: "workbench" }, scriptPane.element, console.element);
  const files = filesDialog(work.files);

  function shareView(): void {
    if (route.view === "lesson" && lessons.current) {
      share("this lesson so far, with your changes", lessons.current.script);
    } else if (!scriptPane.element.hidden) {
      share("your script", work.script.value);
    } else {
      const { session } = work.transcript.value;
      share("your session so far, with the same seed", withoutFiles(session));
    }
  }
  const header = await createHeader(() => files.showModal(), shareView);

  function showRoute(): void {
    const tab = TABS[route.view];
    header.markCurrent(tab);
    lessons.element.hidden = tab !== "lessons";
    workbench.hidden = tab === "lessons";
    scriptPane.element.hidden = tab === "prompt" || tab === "lessons";
    workbench.classList.toggle("with-script", !scriptPane.element.hidden);
    console.revealLast();

    if (tab === "lessons") {
      void lessons.show(route.view === "lesson" ? route.name : undefined);
    }
    // On a phone, the focus would bring up a keyboard that hides the page.
    if (tab === "prompt" && matchMedia("(hover: hover)").matches) {
      console.focus();
    }
    if (route.view === "broken") {
      notify("This link is damaged, and may have been cut short. Ask for it again.");
    }
  }

  addEventListener("hashchange", () => {
    route = routeOf(location.hash);
    if (sharedScript(route) === shared) {
      showRoute();
    } else {
      location.reload();
    }
  });
  addEventListener("keydown", ({ key }) => {
    if (key === "Escape" && !document.querySelector("dialog[open]")) {
      (workbench.hidden ? lessons.runner : runner).stop();
    }
  });

  const banner = shared !== undefined && sharedBanner();
  const main = element("main", {}, banner, workbench, lessons.element, notices);
  document.body.replaceChildren(header.element, main, files, announcer);
  showRoute();

  // A link that was opened before shows the work that was done on it since.
  if (shared !== undefined && work.transcript.value.runs.length === 0) {
    await scriptPane.run("page");
  }
}
