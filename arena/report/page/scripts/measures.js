// A bot's figures beside those of the rest of the field.
import { run } from "./data.js";
import { el } from "./dom.js";
import { gamesOf } from "./parts.js";
import { counted, figure, percent } from "./words.js";

// A figure is called better or worse once it differs from the others' by this share, on enough occasions.
const NOTABLE = 0.1;
const ENOUGH = 20;

// Each is `part` over `whole`, two of the figures that the referee counts. `good` is the better direction,
// and `only` the kind of game that the count leads to.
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
  {
    title: "Throws that failed",
    part: "failed_throws",
    whole: "throws",
    unit: "throw",
    good: -1,
    only: "throws",
  },
  {
    title: "Time per move",
    part: "seconds",
    whole: "moves",
    unit: "move",
    good: -1,
    spell: (mean) => `${figure(1000 * mean, 2)} ms`,
  },
];

export function measureCards(bot) {
  return [
    el(
      "div.measures",
      MEASURES.map((measure) => measureCard(measure, bot)),
    ),
    el(
      "p.muted.fine",
      `Better, worse: it differs from the others by over ${percent(NOTABLE)} of their figure, with ${ENOUGH} occasions or more on each side. That is a pointer, and may be chance.`,
      run.settings.partners === "mixed" &&
        " With mixed partners, a deal counts for the starter and for the seat after the starter.",
    ),
  ];
}

function measureCard({ title, part, whole, unit, good, spell, only }, bot) {
  const mine = (key) => bot.figures[key] ?? 0;
  const theirs = (key) => (run.figures[key] ?? 0) - (bot.row ? mine(key) : 0);
  const [own, field] = [mine, theirs].map((total) => total(part) / total(whole));
  const text = (value) => (Number.isFinite(value) ? (spell ?? percent)(value) : "–");
  const full = spell ? Math.max(...[own, field].filter(Number.isFinite)) : 1;
  const bar = (label, value) => [
    el("span", label),
    el("span.bar", { "--share": `${Math.max(0, (100 * value) / full) || 0}%` }),
    el("span.number", text(value)),
  ];
  const occasions = counted(mine(whole), unit);
  const basis = spell ? `mean of ${occasions}` : `${figure(mine(part))} of ${occasions}`;
  const isNotable =
    Math.min(mine(whole), theirs(whole)) >= ENOUGH &&
    Math.abs(own - field) > NOTABLE * Math.abs(field) &&
    text(own) !== text(field);
  const lead = isNotable ? good * (own - field) : 0;
  return el(
    "section.panel.measure",
    el("h2", title),
    el(
      "p.headline",
      el("strong", text(own)),
      only && mine(part) ? el("a", { href: gamesOf(bot, { only }) }, basis) : el("span.muted", basis),
      lead > 0 && el("span.tag.won", "better"),
      lead < 0 && el("span.tag.lost", "worse"),
    ),
    el("div.bars", bar("This bot", own), bar("The others", field)),
  );
}
