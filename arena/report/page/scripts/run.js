// What the games were played under, and who did not play.
import { botsByName, hasProfile, run, singleDeals } from "./data.js";
import { el } from "./dom.js";
import { botLink, dataTable, facts, heading, markTag, panel, replaysText } from "./parts.js";
import { figure, rankName, timeText } from "./words.js";

const RULE_TITLES = {
  follow_tractor: "Follow a tractor with a tractor",
  throw_tractors: "Tractors count within a throw",
  no_trump_keeps_rank: "No trumps keeps the trump rank",
  red_jokers_override: "Red jokers override black",
  throw_penalty: "Penalty for a failed throw",
  talon_multiplier: "Talon multiplier",
  must_defend: "Levels that must be defended",
};

const RULE_VALUES = {
  per_card: "10 points for each card taken back",
  per_throw: "10 points",
  twice_cards: "twice the cards of the last lead",
  double: "always 2",
  power: "2 to the power of the cards in the last lead's longest part",
};

export function runView() {
  return {
    title: "Run",
    content: [
      heading(
        "The run",
        `${run.file ? `From ${run.file}, refereed` : "Refereed"} by arena ${run.arenas.join(" and ")}`,
      ),
      el("div.columns", panel("Games", gameFacts()), panel("Clocks and limits", limitFacts())),
      el(
        "div.columns",
        panel(`Rules: ${run.settings.rules.name}`, ruleFacts()),
        !run.feedback && panel("Excluded bots", exclusions()),
      ),
      panel("The programs that played", programs(), passedOver()),
      el("p.muted", replaysText()),
    ],
  };
}

function gameFacts() {
  return facts([
    run.began && ["Began", timeText(run.began)],
    run.ended && [run.running ? "Still going at" : "Ended", timeText(run.ended)],
    ["Schedule", run.schedule],
    ["A game", singleDeals ? "one deal" : "deals until a team passes the Ace"],
    ["Partners", run.settings.partners === "mixed" ? "mixed" : "each bot with itself"],
    ["Cards", run.settings.cards === "fresh" ? "fresh in every game" : "the same in both games of a pair"],
    [
      "Rated",
      `${figure(run.totals.games)} games, ${figure(run.totals.deals)} deals, ${figure(run.totals.decisions)} decisions`,
    ],
    run.unplayed && ["Games still to play", figure(run.unplayed)],
    ["Seed", run.seed === null ? "not on this page" : el("code", run.seed)],
  ]);
}

function limitFacts() {
  const { move_time, bank, start_time, strikes, sandbox, memory } = run.settings;
  return facts([
    ["Time for a move", `${move_time} s`],
    ["Bank for a seat in a game", `${bank} s`],
    ["Time to start", `${start_time} s`],
    ["Wrong replies forgiven a team", strikes],
    ["Sandbox", sandbox ? "on" : "off"],
    ["Memory", memory ? `${figure(memory / 2 ** 20)} MiB` : "no limit"],
  ]);
}

function ruleFacts() {
  const rules = Object.entries(run.settings.rules).filter(([key]) => key !== "name");
  return facts(
    rules.map(([key, value]) => [
      RULE_TITLES[key] ?? key,
      [
        ruleValue(value),
        ruleValue(value) !== ruleValue(run.classic[key]) && el("span.tag.won", "house rule"),
      ],
    ]),
  );
}

function ruleValue(value) {
  if (Array.isArray(value)) return value.map(rankName).join(", ") || "none";
  return typeof value === "boolean" ? (value ? "yes" : "no") : (RULE_VALUES[value] ?? value);
}

function programs() {
  const bots = run.bots.filter(hasProfile);
  const files = ({ path, entry, notes }) => [
    el("td", el("bdi", path)),
    el(
      "td",
      el("bdi", entry ?? "not recorded"),
      notes.map((note) => el("p.detail.muted", note)),
    ),
  ];
  const rows = bots.map((bot) =>
    el(
      "tr",
      el("td", botLink(bot), markTag(bot)),
      bot.program && files(bot.program),
      el("td", el("code", bot.version)),
    ),
  );
  return dataTable(["Bot", ...(bots[0]?.program ? ["Hand-in", "File that plays"] : []), "Version"], rows);
}

function passedOver() {
  const items = run.passed_over.map(({ path, reason }) => `${path} (${reason})`);
  return items.length > 0 && el("p.muted", `Passed over: ${items.join(", ")}`);
}

function exclusions() {
  if (!run.excluded.length) return el("p.empty", "None.");
  const items = run.excluded.map(({ name, reason }) => {
    const [summary, ...evidence] = reason.split("\n");
    return el(
      "li",
      botsByName.has(name) ? botLink(botsByName.get(name)) : el("strong", el("bdi", name)),
      el("p.detail", summary),
      evidence.length > 0 && el("pre", evidence.join("\n")),
    );
  });
  return el("ul.faults", items);
}
