// The page: its views, and which of them the address asks for.

import { announcer, element } from "./dom";
import { Engine } from "./engine/engine";
import { lessonTexts } from "./engine/library";
import { Lessons } from "./lessons/lessons";
import { outline } from "./lessons/outline";
import { addressOf, routeOf } from "./links";
import { notices, notify } from "./notices";
import { Runner } from "./runner";
import { withSeed } from "./saved";
import { Shelf } from "./store/shelf";
import { upgradeStore } from "./store/upgrade";
import { sharedBanner } from "./views/banner";
import { Console } from "./views/console";
import { filesDialog } from "./views/files";
import { createHeader } from "./views/header";
import { ScriptPane } from "./views/script";
import { shareAddress, shareScript, shareSession } from "./views/share";
import { loadWork } from "./work";

export async function start(module: WebAssembly.Module): Promise<void> {
  const outlines = lessonTexts().map(({ name, text }) => outline(name, text));
  await upgradeStore(outlines);

  let route = routeOf(location.hash);
  const shared = route.shared?.script;
  const work = await loadWork(shared);
  const { desk } = work;

  // The lessons have a worker of their own, so that long work at the prompt does not hold them up.
  const runner = new Runner(new Engine(module), work.files);
  const lessonRunner = new Runner(new Engine(module), work.files);
  const lessons = new Lessons(outlines, await Shelf.load(["done"]), lessonRunner);
  const console = new Console(work, runner);
  const scriptPane = new ScriptPane(desk, runner, console);
  const workbench = element("div", { class: "workbench" }, scriptPane.element, console.element);
  const files = filesDialog(work);

  function shareView(): void {
    const { script, seed, session } = desk.papers;
    const lessonSession = lessons.current?.session;
    if (route.view === "prompt") {
      shareSession("your session so far", session);
    } else if (route.view === "script") {
      shareScript(seed === null ? script.text : withSeed(script.text, seed));
    } else if (lessonSession === undefined) {
      shareAddress(lessons.current ? "this lesson" : "the lessons");
    } else {
      shareSession("this lesson so far", lessonSession);
    }
  }
  const header = await createHeader(files.open, shareView);

  function showRoute(): void {
    const { view, lesson, isDamaged } = route;
    if (view === "lessons") {
      void lessons.show(lesson);
    } else {
      lessons.hide();
    }
    workbench.hidden = view === "lessons";
    scriptPane.element.hidden = view !== "script";
    workbench.classList.toggle("with-script", view === "script");
    console.revealLast();

    const openLesson = view === "lessons" ? undefined : lessons.current?.name;
    header.showTabs(view, {
      prompt: addressOf("prompt", route),
      script: addressOf("script", route),
      lessons: openLesson === undefined ? "#lessons" : `#lesson=${openLesson}`,
    });
    if (view === "prompt") {
      console.offerFocus();
    }
    if (isDamaged) {
      notify("This link is damaged, and may have been cut short. Ask for it again.");
    }
  }

  const followAddress = () => {
    route = routeOf(location.hash);
    if (route.shared?.script === shared) {
      showRoute();
    } else {
      location.reload();
    }
  };
  addEventListener("hashchange", followAddress);
  addEventListener("keydown", ({ key }) => {
    if (key === "Escape" && !document.querySelector("dialog[open]")) {
      (workbench.hidden ? lessonRunner : runner).stop();
    }
  });

  const banner = shared !== undefined && sharedBanner(shared, desk, scriptPane);
  workbench.classList.toggle("shared", shared !== undefined);
  const main = element("main", {}, notices, banner, workbench, lessons.element);
  document.body.replaceChildren(header.element, main, files.element, announcer);
  followAddress();

  // A link that was opened before shows the work that was done on it since.
  if (shared !== undefined && desk.runs.size === 0 && !runner.isBusy) {
    await scriptPane.run("page");
  }
}
