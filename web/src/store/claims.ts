// Which desk is this tab's, and which desks other tabs have open.
//
// These notes are in Web Storage, since only that can be written while a page closes. A tab that
// crashes leaves its claim behind, so its desk is copied where it could have been reused.

function attempt<Value>(use: () => Value): Value | undefined {
  try {
    return use();
  } catch {
    // A browser that forbids this forbids the database too, and the user is told of that.
    return undefined;
  }
}

/** The desk that this tab had before it was reloaded. */
export function lastDesk(owner: string): string | undefined {
  return attempt(() => sessionStorage.getItem(`tetro desk ${owner}`)) ?? undefined;
}

export function setLastDesk(owner: string, desk: string): void {
  attempt(() => sessionStorage.setItem(`tetro desk ${owner}`, desk));
}

export function isClaimed(desk: string): boolean {
  return attempt(() => localStorage.getItem(`tetro claim ${desk}`)) !== null;
}

/** Marks a desk as this tab's, until the page closes. */
export function claim(owner: string, desk: string): void {
  setLastDesk(owner, desk);
  attempt(() => localStorage.setItem(`tetro claim ${desk}`, ""));

  addEventListener("pagehide", () => attempt(() => localStorage.removeItem(`tetro claim ${desk}`)));
  // While the page was in the browser's history, another tab may have taken the desk.
  addEventListener("pageshow", ({ persisted }) => {
    if (persisted) {
      location.reload();
    }
  });
}
