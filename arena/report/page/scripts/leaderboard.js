// The leaderboard, with each rating and its interval drawn on a common axis.
import { address, remember } from "./address.js";
import { botsById, ratedBots, run } from "./data.js";
import { el, fill } from "./dom.js";
import {
  botLink,
  dataTable,
  gamesOf,
  heading,
  markTag,
  notice,
  numberHeader,
  panel,
  replaysText,
} from "./parts.js";
import { ticksWithin, tuningPlots } from "./plots.js";
import { counted, eloText, figure, intervalText, shareWon, signed, timeText, wonLost } from "./words.js";

// `value` sorts a column, and `down` says that the first click puts the greatest first.
const COLUMNS = [
  { key: "rank", title: "#", value: (bot) => bot.row.rank, cell: (bot) => bot.row.rank, always: true },
  { key: "range", title: "Could be", value: (bot) => bot.row.rank_low + bot.row.rank_high, cell: rangeCell },
  {
    key: "name",
    title: "Bot",
    value: (bot) => bot.name,
    cell: (bot) => [botLink(bot), markTag(bot)],
    always: true,
  },
  { key: "elo", title: "Elo", down: true, value: (bot) => bot.row.elo, cell: (bot) => eloText(bot.row) },
  { key: "plot" },
  {
    key: "interval",
    title: "95% interval",
    down: true,
    value: (bot) => bot.row.low,
    cell: (bot) => intervalText(bot.row),
  },
  {
    key: "won",
    title: "Won–lost",
    down: true,
    value: (bot) => shareWon(bot.row) || 0,
    cell: (bot) => wonLost(bot.row),
  },
  { key: "levels", title: "Levels/deal", down: true, value: (bot) => bot.row.levels.value, cell: levelsCell },
  {
    key: "faults",
    title: "Faults",
    down: true,
    value: (bot) => bot.row.faults,
    cell: (bot) =>
      bot.row.faults ? el("a", { href: gamesOf(bot, { only: "faults" }) }, figure(bot.row.faults)) : 0,
    always: true,
  },
  {
    key: "time",
    title: "ms/move",
    value: (bot) => bot.row.ms_per_move,
    cell: (bot) => figure(bot.row.ms_per_move, 2),
  },
  {
    key: "cpu",
    title: "CPU",
    value: (bot) => bot.row.cpu_ms_per_move ?? 0,
    cell: ({ row }) => (row.cpu_ms_per_move === null ? "–" : figure(row.cpu_ms_per_move, 2)),
  },
];

export function leaderboardView(state) {
  if (run.tuning && !run.games.length) {
    const subtitle =
      "No game of the closing match has been played, so nothing says yet whether these values are better.";
    return { title: "Tuning", content: [heading("Tuning", subtitle), tuningPlots(run.tuning)] };
  }
  return {
    title: run.match ? "Match" : "Leaderboard",
    content: [
      heading(run.match?.verdict ?? "Leaderboard", `${counted(ratedBots.length, "bot")}, ${run.summary}`),
      warnings(),
      run.match && panel(null, matchTable(run.match)),
      run.tuning && tuningPlots(run.tuning),
      panel(null, sortableTable(state)),
      footnotes(),
    ],
  };
}

function matchTable({ title, estimates }) {
  const rows = estimates.map(([what, ...figures]) =>
    el(
      "tr",
      el("td", what),
      figures.map((text) => el("td.number", text.replaceAll("-", "−"))),
    ),
  );
  return dataTable(
    [el("th", { scope: "col" }, title), ...["Estimate", "95% interval"].map(numberHeader)],
    rows,
  );
}

function sortableTable(state) {
  const axis = ratingAxis();
  const rows = new Map(
    ratedBots.map((bot) => [
      bot,
      el(
        "tr",
        COLUMNS.map((column) => boardCell(column, bot, axis)),
      ),
    ]),
  );
  const headers = COLUMNS.map((column) =>
    el(
      `th.column-${column.key}`,
      { scope: "col" },
      column.value ? el("button.sort", { onclick: () => choose(column) }, column.title) : axisLabels(axis),
    ),
  );
  const table = dataTable(headers, []);
  table.classList.add("leaderboard");
  let sorted = COLUMNS.find((column) => column.value && column.key === state.sort) ?? COLUMNS[0];
  let down = state.order === "down";

  function choose(column) {
    down = column === sorted ? !down : Boolean(column.down);
    sorted = column;
    remember("", { sort: column.key, order: down ? "down" : "up" });
    arrange();
  }

  function arrange() {
    const compare = (a, b) =>
      typeof a === "string" ? a.localeCompare(b, undefined, { numeric: true }) : a - b;
    const order = ratedBots.toSorted((a, b) => (down ? -1 : 1) * compare(sorted.value(a), sorted.value(b)));
    fill(
      table.querySelector("tbody"),
      order.map((bot) => rows.get(bot)),
    );
    headers.forEach((header) => header.removeAttribute("aria-sort"));
    headers[COLUMNS.indexOf(sorted)].setAttribute("aria-sort", down ? "descending" : "ascending");
  }

  arrange();
  return table;
}

function boardCell(column, bot, axis) {
  const cell = el(`td.column-${column.key}`);
  if (column.cell) fill(cell, bot.row.games || column.always ? column.cell(bot) : "–");
  else if (bot.row.games) fill(cell, intervalPlot(bot.row, axis));
  return cell;
}

function rangeCell({ row }) {
  return [...new Set([row.rank_low, row.rank_high])].join("–");
}

function levelsCell({ row }) {
  return [
    signed(row.levels.value, 2),
    el("span.muted", ` ± ${figure((row.levels.high - row.levels.low) / 2, 2)}`),
  ];
}

function ratingAxis() {
  const rows = ratedBots.map((bot) => bot.row).filter((row) => row.games);
  const low = Math.min(...rows.map((row) => row.low));
  const high = Math.max(...rows.map((row) => row.high));
  return { ticks: ticksWithin(low, high), place: (elo) => `${(100 * (elo - low)) / (high - low)}%` };
}

function axisLabels(axis) {
  const labels = axis.ticks.map((tick) => el("span", { "--at": axis.place(tick) }, tick));
  return el("div.axis", { role: "img", "aria-label": "Plot of rating and interval" }, labels);
}

function intervalPlot(row, axis) {
  return el(
    "div.plot",
    { title: `${eloText(row)}, 95% interval ${intervalText(row)}` },
    axis.ticks.map((tick) => el("span.gridline", { "--at": axis.place(tick) })),
    el("span.interval", {
      "--at": row.bound === "upper" ? "0%" : axis.place(row.low),
      "--to": row.bound === "lower" ? "100%" : axis.place(row.high),
    }),
    el("span.dot", { "--at": axis.place(row.elo), class: row.bound && `bound-${row.bound}` }),
  );
}

function warnings() {
  const left = run.unplayed ? `, with ${counted(run.unplayed, "planned game")} still to play` : "";
  const groups = run.groups.map((group) => group.map((id) => botsById.get(id).name).join(", "));
  return [
    run.running &&
      notice(`The run was still going when this page was written, ${timeText(run.ended)}${left}.`),
    !run.running && left !== "" && notice(`The run is unfinished${left}.`),
    run.totals.games === 0 && notice("There are no rated games yet."),
    run.totals.games > 0 &&
      groups.length > 1 &&
      notice(`These groups never met, so ratings do not compare across them: ${groups.join(" | ")}`),
  ];
}

function footnotes() {
  const rows = ratedBots.map((bot) => bot.row).filter((row) => row.games);
  const unrated = el("a", { href: address("run") }, `${counted(run.excluded.length, "bot")} excluded`);
  return el(
    "ul.footnotes",
    el(
      "li",
      `The dot is the rating and the bar its 95% interval. ${run.anchor ?? "The mean"} is fixed at 1500.`,
    ),
    run.legend.map((text) => el("li", text)),
    rows.length > 0 && el("li", "Levels a deal depends on whom a bot met, and keeps the luck of its cards."),
    rows.some((row) => row.draws) && el("li", "A third figure under won–lost counts draws."),
    run.excluded.length > 0 && el("li", unrated, ", with the reasons."),
    rows.length > 0 && el("li", replaysText()),
  );
}
