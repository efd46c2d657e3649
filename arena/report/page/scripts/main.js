// Shows the view that the address names. A view gives its `title` and its `content`, and perhaps a `shown` hook
// and the games that it has `replaying`.
import { currentAddress } from "./address.js";
import { botView } from "./bot.js";
import { crosstableView } from "./crosstable.js";
import { adopt, run } from "./data.js";
import { el, fill } from "./dom.js";
import { feedbackView } from "./feedback.js";
import { gamesView } from "./games.js";
import { leaderboardView } from "./leaderboard.js";
import { pairView } from "./pair.js";
import { notFound } from "./parts.js";
import { returnTo } from "./place.js";
import { followServer } from "./refresh.js";
import { runView } from "./run.js";
import { gameView } from "./viewer.js";
import { changeEntry } from "./visits.js";

// By name: the view, the section of the menu that it belongs to, and its title there if it heads one.
const VIEWS = new Map([
  ...(run.feedback
    ? [["", [feedbackView, "#/", "Your bot"]]]
    : [
        ["", [leaderboardView, "#/", "Leaderboard"]],
        ["crosstable", [crosstableView, "#/crosstable", "Crosstable"]],
      ]),
  ["bot", [botView, "#/"]],
  ["games", [gamesView, "#/games", "Games"]],
  ["game", [gameView, "#/games"]],
  ["pair", [pairView, "#/games"]],
  ["run", [runView, "#/run", "Run"]],
]);

let visit = new AbortController();
let gamesInUse = [];

async function showView() {
  visit.abort();
  const { signal } = (visit = new AbortController());
  const { view, state } = currentAddress();
  const [makeView, section] = VIEWS.get(view) ?? [() => notFound("view")];
  const { title, content, shown, replaying } = await makeView(state, signal);
  if (signal.aborted) return;
  const place = changeEntry();
  const main = document.querySelector("main");
  fill(main, content);
  gamesInUse = replaying ?? [];
  document.title = `${title} · Tractor Arena`;
  for (const link of document.querySelectorAll("nav a"))
    link.ariaCurrent = link.hash === section ? "page" : null;
  main.focus({ preventScroll: true });
  if (!place) scrollTo(0, 0);
  shown?.();
  if (place) returnTo(place);
}

fill(
  document.querySelector("nav"),
  [...VIEWS.values()].map(([, href, title]) => title && el("a", { href }, title)),
);
addEventListener("hashchange", showView);
showView();
// A game that is over never changes, so a replay is left as it stands.
followServer(async (data) => (await adopt(data, gamesInUse)) || showView());
