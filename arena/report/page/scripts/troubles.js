// A bot's faults and its worst moves, each a link to its place in a replay.
import { address } from "./address.js";
import { cardsText } from "./cards.js";
import { gamesByNumber, isRated } from "./data.js";
import { el } from "./dom.js";
import { commandLine, dataTable, gameLink, numberHeader, panel } from "./parts.js";
import { figure } from "./words.js";

/** `inFull` are faults to show at length, each with what it returns; the rest are listed in short. */
export function faultsPanel(bot, inFull = bot.faults.filter((fault) => "detail" in fault), item = faultItem) {
  if (!bot.faults.length) return panel("Faults", el("p.empty", "None."));
  const total = (faults) => faults.reduce((sum, fault) => sum + countOf(fault), 0);
  const uncounted = bot.rated ? bot.faults.filter(({ game }) => !isRated(gamesByNumber.get(game))) : [];
  const rest = bot.faults.filter(
    ({ game, seat }) => !inFull.some((one) => one.game === game && one.seat === seat),
  );
  return panel(
    `Faults: ${figure(total(bot.faults) - total(uncounted))}`,
    uncounted.length > 0 &&
      el("p.muted", `And ${figure(total(uncounted))} in games that are not rated, which no table counts.`),
    el("ul.faults", inFull.map(item)),
    rest.length > 0 &&
      el(
        "ul.faults.in-short",
        rest.map((fault) => el("li", faultLine(fault))),
      ),
  );
}

export function faultLine(fault) {
  const game = gamesByNumber.get(fault.game);
  return [
    gameLink(game, { fault: fault.seat }, `Game ${fault.game}, seat ${fault.seat}`),
    el("span.tag.lost", fault.kind),
    countOf(fault) > 1 && el("span.tag", `and ${countOf(fault) - 1} more`),
    game.seats[fault.seat].rated && !isRated(game) && el("span.tag", "not rated"),
  ];
}

function countOf({ game, seat }) {
  return gamesByNumber.get(game).faults[seat];
}

function faultItem(fault) {
  const { detail, reproduce } = fault;
  return el("li", faultLine(fault), detail && el("p.detail", detail), reproduce && commandLine(reproduce));
}

export function mistakesPanel(bot) {
  if (!bot.mistakes.length) return null;
  const rows = bot.mistakes.map(({ game, deal, seat, request, kind, played, advised, cost }) =>
    el(
      "tr",
      el("td", gameLink(gamesByNumber.get(game), { by: seat, request }, `Game ${game}, deal ${deal}`)),
      el("td.number", figure(cost, 1)),
      el("td", kind),
      [played, advised].map((cards) => el("td", cardsText(cards) || "pass")),
    ),
  );
  return panel(
    "Its worst moves, by the analysis",
    dataTable(["Move", numberHeader("Points lost"), "Kind", "It played", "The coach"], rows),
    el(
      "p",
      el("a", { href: address("games", { bot: bot.name, only: "mistakes" }) }, "All games with a mistake"),
    ),
  );
}
