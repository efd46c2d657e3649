// Numbers and results in words.
import { run } from "./data.js";

const RANK_OF_LEVEL = new Map(run.rulebook.levels);

export function figure(value, digits = 0) {
  return value
    .toFixed(digits)
    .replace(/\B(?=(\d{3})+\b)/g, ",")
    .replace("-", "−");
}

export function signed(value, digits = 0) {
  return (value > 0 ? "+" : "") + figure(value, digits);
}

export function percent(share) {
  return `${Math.round(100 * share)}%`;
}

/** Four significant digits at most, without noughts at the end. */
export function shortNumber(value) {
  return String(Number(value.toPrecision(Math.abs(value) >= 1e4 ? 10 : 4))).replace("-", "−");
}

export function counted(number, noun) {
  return `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;
}

export function rankName(rank) {
  return rank === "T" ? "10" : rank;
}

export function rankPlural(rank) {
  return { J: "jacks", Q: "queens", K: "kings", A: "aces" }[rank] ?? `${rankName(rank)}s`;
}

export function levelName(level) {
  return RANK_OF_LEVEL.has(level) ? rankName(RANK_OF_LEVEL.get(level)) : "past A";
}

export function wonLost({ wins, losses, draws }) {
  return [wins, losses, ...(draws ? [draws] : [])].join("–");
}

export function shareWon({ wins, losses, draws }) {
  return (wins + draws / 2) / (wins + losses + draws);
}

function rating(elo) {
  return figure(elo).replace(",", "");
}

export function eloText(row) {
  return rating(row.elo);
}

export function intervalText({ low, high, bound }) {
  const open = { lower: `over ${rating(low)}`, upper: `under ${rating(high)}` };
  return open[bound] ?? `${rating(low)} to ${rating(high)}`;
}

export function teamBots(game, team) {
  return [...new Set([game.seats[team], game.seats[team + 2]])];
}

export function teamText(game, team) {
  return teamBots(game, team)
    .map((bot) => bot.name)
    .join(" + ");
}

export function endingText(game) {
  const endings = { ace: "the Ace", deal: "the deal", limit: "the limit" };
  return game.forfeit ? `forfeit (${game.forfeit.kind})` : endings[game.reason];
}

export function resultText(game) {
  const [first, second] = game.winner ? game.levels.toReversed() : game.levels;
  const deals = counted(game.deals, "deal");
  if (game.winner === null) return `Drawn at level ${levelName(first)} after ${deals}.`;
  const won = `${teamText(game, game.winner)} won`;
  if (game.forfeit)
    return `${won} by ${endingText(game)} of seat ${game.forfeit.seat} in deal ${game.deals + 1}.`;
  if (game.reason === "deal") return `${won} the deal.`;
  if (game.reason === "limit")
    return `${won} at the limit of ${deals}, ${levelName(first)} to ${levelName(second)}.`;
  return `${won} in ${deals}, with the others at level ${levelName(second)}.`;
}

/** In the reader's time zone, which it names. */
export function timeText(seconds) {
  const parts = { year: "numeric", month: "short", day: "numeric", hour: "numeric", minute: "2-digit" };
  return new Date(1000 * seconds).toLocaleString(undefined, { ...parts, timeZoneName: "short" });
}
