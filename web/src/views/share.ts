// The Share dialog.

import { button, dialog, download, element, scroller } from "../dom";
import type { SavedSession } from "../engine/types";
import { shareLink } from "../links";
import { highlighted } from "../results/text";
import { pathsRead, withoutFiles } from "../saved";

/** Mail and chat programs may cut a link that is longer. */
const SAFE_LENGTH = 2000;
/** Some browsers refuse an address that is longer. */
const MOST_LENGTH = 60_000;

function copier(link: string, remark: string): HTMLElement {
  const field = element("input", { type: "text", readonly: "", "aria-label": "Link" });
  field.value = link;
  field.addEventListener("focus", () => field.select());
  const status = element("p", { class: "faint", role: "status" }, remark);

  const copyLink = async () => {
    try {
      await navigator.clipboard.writeText(link);
      status.textContent = "Copied.";
    } catch {
      field.focus();
      status.textContent = "The link is selected. Copy it with Ctrl-C.";
    }
  };
  const copy = button({ icon: "share", text: "Copy link", class: "primary" }, () => {
    void copyLink();
  });
  copy.autofocus = true;
  return element(
    "div",
    { class: "stack" },
    element("div", { class: "link-row" }, field, copy),
    status,
  );
}

/** A script, and the link that runs it. */
function offer(script: string): HTMLElement {
  const link = shareLink(script);
  if (link.length > MOST_LENGTH) {
    const save = button({ icon: "download", text: "Save as a file", class: "primary" }, () => {
      download("shared.tetro", script);
    });
    const refusal = "This is too long for a link. Send it as a file, which Open takes.";
    return element("div", { class: "stack" }, element("p", {}, refusal), save);
  }

  const caution = link.length > SAFE_LENGTH ? " It is long, so some programs may cut it." : "";
  return element(
    "div",
    { class: "stack" },
    scroller("preview", "The shared script", highlighted(script)),
    copier(link, `The link has the text above, and nothing else.${caution}`),
  );
}

function show(opening: string, ...content: (HTMLElement | false)[]): void {
  const made = dialog("Share", element("p", {}, opening), ...content);
  made.addEventListener("close", () => made.remove());
  document.body.append(made);
  made.showModal();
}

export function shareAddress(subject: string): void {
  show(`This link opens ${subject}.`, copier(location.href, ""));
}

export function shareScript(script: string): void {
  show("Whoever opens this link runs your script:", offer(script));
}

/** The contents of the session's files are left out, until the user agrees to send them. */
export function shareSession(subject: string, session: SavedSession): void {
  const paths = pathsRead(session);
  const offered = element("div", {}, offer(withoutFiles(session)));
  const consent = element("input", { type: "checkbox" });
  consent.addEventListener("change", () => {
    offered.replaceChildren(offer(consent.checked ? session : withoutFiles(session)));
  });

  const words = `Put the contents of ${paths.join(", ")} in the link. Otherwise it runs only for someone who adds those files.`;
  const question = paths.length > 0 && element("label", { class: "consent" }, consent, words);
  show(`Whoever opens this link runs ${subject}, with the same seed:`, question, offered);
}
