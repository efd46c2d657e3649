// What the games were played under, and who did not play.
import { botsByName, run, singleDeals } from "./data.js";
import { el } from "./dom.js";
import { botLink, dataTable, facts, heading, panel, replaysText } from "./parts.js";
import { figure, rankName } from "./words.js";

const RULE_TITLES = {
  follow_tractor: "Follow a tractor with a tractor",
  throw_tractors: "Tractors count within a throw",
  no_trump_keeps_rank: "No trumps keeps the trump rank",
  red_jokers_override: "Red jokers override black",
  throw_penalty: "Penalty for a failed throw",
  talon_multiplier: "Talon multiplier",
  must_defend: "Levels that must be defended",
};

export function runView() {
  return {
    title: "Run",
    content: [
      heading("The run", `From ${run.file}, refereed by arena ${run.arenas.join(" and ")}`),
      el("div.columns", panel("Games", gameFacts()), panel("Clocks and limits", limitFacts())),
      el(
        "div.columns",
        panel(`Rules: ${run.settings.rules.name}`, ruleFacts()),
        panel("Excluded bots", exclusions()),
      ),
      panel("The programs that played", programs(), passedOver()),
      el("p.muted", replaysText()),
    ],
  };
}

function gameFacts() {
  const began = new Date(1000 * run.began).toLocaleString(undefined, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  return facts([
    run.began && ["Began", began],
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
  return typeof value === "boolean" ? (value ? "yes" : "no") : value.replaceAll("_", " ");
}

function programs() {
  const rows = run.bots.map((bot) => {
    const { path, entry, version, notes } = bot.program;
    return el(
      "tr",
      el("td", botLink(bot)),
      el("td", el("bdi", path)),
      el(
        "td",
        el("bdi", entry ?? "not recorded"),
        notes.map((note) => el("p.detail.muted", note)),
      ),
      el("td", el("code", version)),
    );
  });
  return dataTable(["Bot", "Hand-in", "File that plays", "Version"], rows);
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
