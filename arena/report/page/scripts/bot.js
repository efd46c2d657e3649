// One bot: where it gains and loses against the field, against whom, and over its versions.
import { heat } from "./crosstable.js";
import { botsByName, hasProfile, run, scoreAgainst } from "./data.js";
import { el } from "./dom.js";
import { measureCards } from "./measures.js";
import {
  botLink,
  dataTable,
  gamesOf,
  heading,
  linkButton,
  markTag,
  notFound,
  notice,
  numberHeader,
  panel,
} from "./parts.js";
import { versionPlot } from "./plots.js";
import { faultsPanel, mistakesPanel } from "./troubles.js";
import { eloText, intervalText, percent, shareWon, signed, wonLost } from "./words.js";

export function botView({ name }) {
  const bot = botsByName.get(name);
  if (!bot || !hasProfile(bot)) return notFound("bot", name);
  const exclusions = run.excluded.filter((excluded) => excluded.name === name);
  return {
    title: name,
    content: [
      heading([el("bdi", name), markTag(bot)], standingText(bot), ...gameButtons(bot)),
      programLines(bot),
      exclusions.map(({ reason }) => notice(reason)),
      measureCards(bot),
      versionsPanel(bot),
      mistakesPanel(bot),
      el("div.columns", opponentsPanel(bot), faultsPanel(bot)),
    ],
  };
}

export function gameButtons(bot) {
  return [linkButton("Its games", gamesOf(bot)), linkButton("Its losses", gamesOf(bot, { only: "losses" }))];
}

export function programLines({ program, version }) {
  if (!program) return el("p.muted", `Version ${version}`);
  const { path, entry, params, notes } = program;
  return [
    el(
      "p.muted",
      `${entry && !path.endsWith(entry) ? `${entry} in ` : ""}${path}, version ${version}`,
      params.length > 0 &&
        el("details", { id: "parameters" }, el("summary", "Parameters"), params.join(", ")),
    ),
    notes.map((note) => notice(note)),
  ];
}

export function standingText({ row, rating }) {
  if (!row) return rating ? `Not ranked · Elo ${eloText(rating)} (${intervalText(rating)})` : "Not rated";
  if (!row.games) return "No rated games yet";
  const range = row.rank_low < row.rank_high ? ` (could be ${row.rank_low}–${row.rank_high})` : "";
  return [
    `Rank ${row.rank} of ${run.ranked}${range}`,
    `Elo ${eloText(row)} (${intervalText(row)})`,
    `won–lost ${wonLost(row)}`,
    `${signed(row.levels.value, 2)} levels a deal`,
  ].join(" · ");
}

export function versionsPanel(bot) {
  const versions = run.bots
    .filter((other) => other.entrant === bot.entrant && other.rating)
    .toSorted((a, b) => a.id - b.id);
  if (!versions.some((other) => other !== bot)) return null;
  const rows = versions.map((one, index) =>
    el(
      "tr",
      el("td", el("span.muted", `${index + 1}. `), botLink(one), markTag(one)),
      el("td.number", eloText(one.rating)),
      el("td.number", intervalText(one.row ?? one.rating)),
    ),
  );
  return panel(
    "Its rating over its versions, the first entered first",
    el(
      "div.columns",
      versionPlot(versions, bot),
      dataTable(["Version", ...["Elo", "95% interval"].map(numberHeader)], rows),
    ),
  );
}

export function opponentsPanel(bot) {
  const met = run.bots
    .map((opponent) => [opponent, scoreAgainst(bot, opponent)])
    .filter(([, score]) => score);
  const rows = met
    .toSorted(([, a], [, b]) => shareWon(a) - shareWon(b))
    .map(([opponent, score]) =>
      el(
        "tr",
        el("td", botLink(opponent)),
        !run.feedback && el("td.number", eloText(opponent.rating)),
        el("td.number", el("a", { href: gamesOf(bot, { against: opponent.name }) }, wonLost(score))),
        el("td.number", el("span.heat", heat(shareWon(score)), percent(shareWon(score)))),
      ),
    );
  const headers = ["Opponent", ...[...(run.feedback ? [] : ["Elo"]), "Won–lost", "Share"].map(numberHeader)];
  return panel(
    "Opponents, hardest first",
    rows.length ? dataTable(headers, rows) : el("p.empty", "No rated games."),
  );
}
