// The place at which each entry of the browser's history was left. Browsers restore it before a view is drawn.
import { currentPlace } from "./place.js";

const STORE = `places in ${location.pathname}`;
const MOST_PLACES_KEPT = 100;

const places = new Map(whereAllowed(() => JSON.parse(sessionStorage.getItem(STORE))));
let shownEntry = null;

history.scrollRestoration = "manual";

addEventListener("pagehide", () => {
  notePlace();
  whereAllowed(() => sessionStorage.setItem(STORE, JSON.stringify([...places].slice(-MOST_PLACES_KEPT))));
});

// A link to the view that is already shown wipes the state of its entry.
addEventListener("click", () => history.state ?? history.replaceState(shownEntry, ""), true);

/** Call this as the view is replaced. Returns where the new one was left, if it was shown before. */
export function changeEntry() {
  notePlace();
  shownEntry = history.state ?? Math.random();
  history.replaceState(shownEntry, "");
  return places.get(shownEntry);
}

function notePlace() {
  if (shownEntry === null) return;
  places.delete(shownEntry);
  places.set(shownEntry, currentPlace());
}

function whereAllowed(useStorage) {
  try {
    return useStorage();
  } catch {
    return null;
  }
}
