// One bot: where it gains and loses against the field, against whom, and its faults.
import { address } from "./address.js";
import { heat } from "./crosstable.js";
import { botsByName, games, hasReplay, ratedBots, run, scoreAgainst } from "./data.js";
import { el } from "./dom.js";
import {
  botLink,
  commandLine,
  dataTable,
  heading,
  linkButton,
  notFound,
  notice,
  numberHeader,
  panel,
} from "./parts.js";
import { counted, eloText, figure, intervalText, percent, shareWon, signed, wonLost } from "./words.js";

// A figure is called better or worse once it differs from the others' by this share, on enough occasions.
const NOTABLE = 0.1;
const ENOUGH = 20;

// Each is `part` over `whole`, two of the figures that the referee counts. `good` is the better direction.
const MEASURES = [
  { title: "Deals held as declarers", part: "deals_held", whole: "deals_declared", unit: "deal", good: 1 },
  {
    title: "Points taken as attackers",
    part: "attack_points",
    whole: "deals_attacked",
    unit: "deal",
    good: 1,
    spell: (mean) => figure(mean, 1),
  },
  { title: "Talons lost as declarers", part: "talons_lost", whole: "deals_declared", unit: "deal", good: -1 },
  { title: "Talons won as attackers", part: "talons_won", whole: "deals_attacked", unit: "deal", good: 1 },
  { title: "Throws that failed", part: "failed_throws", whole: "throws", unit: "throw", good: -1 },
  {
    title: "Time per move",
    part: "seconds",
    whole: "moves",
    unit: "move",
    good: -1,
    spell: (mean) => `${figure(1000 * mean, 2)} ms`,
  },
];

export function botView({ name }) {
  const bot = botsByName.get(name);
  if (!bot) return notFound("bot");
  const exclusion = run.excluded.findLast((excluded) => excluded.name === name);
  return {
    title: name,
    content: [
      heading(
        el("bdi", name),
        standingText(bot.row),
        linkButton("Its games", address("games", { bot: name })),
        linkButton("Its losses", address("games", { bot: name, only: "losses" })),
      ),
      el("p.muted", programText(bot.program)),
      bot.program.notes.map((note) => notice(note)),
      !bot.row && exclusion && notice(exclusion.reason),
      el(
        "div.measures",
        MEASURES.map((measure) => measureCard(measure, bot)),
      ),
      run.settings.partners === "mixed" &&
        el(
          "p.muted",
          "With mixed partners, a deal counts for the starter and for the seat after the starter.",
        ),
      el("div.columns", opponentsPanel(bot), faultsPanel(bot)),
    ],
  };
}

function programText({ path, entry, version }) {
  return `${entry && !path.endsWith(entry) ? `${entry} in ` : ""}${path}, version ${version}`;
}

function standingText(row) {
  if (!row) return "Not rated";
  if (!row.games) return "No rated games yet";
  return [
    `Rank ${row.rank} of ${ratedBots.length}`,
    `Elo ${eloText(row)} (${intervalText(row)})`,
    `won–lost ${wonLost(row)}`,
    `${signed(row.levels.value, 2)} levels a deal`,
  ].join(" · ");
}

function measureCard({ title, part, whole, unit, good, spell }, bot) {
  const total = (bots, key) => bots.reduce((sum, { figures }) => sum + (figures[key] ?? 0), 0);
  const mean = (bots) => total(bots, part) / total(bots, whole);
  const others = ratedBots.filter((other) => other !== bot);
  const [own, field] = [mean([bot]), mean(others)];
  const text = (value) => (Number.isFinite(value) ? (spell ?? percent)(value) : "–");
  const full = spell ? Math.max(own || 0, field || 0) : 1;
  const bar = (label, value) => [
    el("span", label),
    el("span.bar", { "--share": `${Math.max(0, (100 * value) / full) || 0}%` }),
    el("span.number", text(value)),
  ];
  const occasions = counted(total([bot], whole), unit);
  const isNotable = total([bot], whole) >= ENOUGH && Math.abs(own - field) > NOTABLE * Math.abs(field);
  const lead = isNotable ? good * (own - field) : 0;
  return el(
    "section.panel.measure",
    el("h2", title),
    el(
      "p.headline",
      el("strong", text(own)),
      el("span.muted", spell ? `mean of ${occasions}` : `${figure(total([bot], part))} of ${occasions}`),
      lead > 0 && el("span.tag.won", "better"),
      lead < 0 && el("span.tag.lost", "worse"),
    ),
    el("div.bars", bar("This bot", own), bar("The others", field)),
  );
}

function opponentsPanel(bot) {
  const met = ratedBots
    .map((opponent) => [opponent, scoreAgainst(bot, opponent)])
    .filter(([, score]) => score);
  const rows = met
    .toSorted(([, a], [, b]) => shareWon(a) - shareWon(b))
    .map(([opponent, score]) =>
      el(
        "tr",
        el("td", botLink(opponent)),
        el("td.number", eloText(opponent.row)),
        el(
          "td.number",
          el("a", { href: address("games", { bot: bot.name, against: opponent.name }) }, wonLost(score)),
        ),
        el("td.number", el("span.heat", heat(shareWon(score)), percent(shareWon(score)))),
      ),
    );
  const headers = ["Opponent", ...["Elo", "Won–lost", "Share"].map(numberHeader)];
  return panel(
    "Opponents, hardest first",
    rows.length ? dataTable(headers, rows) : el("p.empty", "No rated games."),
  );
}

function faultsPanel(bot) {
  const counts = games.flatMap((game) =>
    game.faults.filter((count, seat) => count && game.seats[seat] === bot),
  );
  const total = counts.reduce((sum, count) => sum + count, 0);
  if (!total) return panel("Faults", el("p.empty", "None."));
  return panel(
    `Faults: ${figure(total)}`,
    total > bot.faults.length &&
      el("p.muted", "Each seat's first in a game is listed. The replay shows the rest."),
    el("ul.faults", bot.faults.map(faultItem)),
    counts.length > bot.faults.length && [
      el("p.muted", `These are the earliest ${bot.faults.length}. To list all:`),
      commandLine(`arena games ${run.file_argument} --bot ${bot.argument} --faults`),
    ],
  );
}

function faultItem({ game, seat, kind, detail, reproduce }) {
  const href = address("game", { number: game, fault: seat });
  return el(
    "li",
    el("a", { href, class: hasReplay({ number: game }) && "playable" }, `Game ${game}, seat ${seat}`),
    el("span.tag.lost", kind),
    el("p.detail", detail),
    commandLine(reproduce),
  );
}
