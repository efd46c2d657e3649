// The two games of a pair side by side: the deals where the same cards went most differently.
import { address } from "./address.js";
import { trumpText } from "./cards.js";
import { Comparison } from "./comparison.js";
import { gamesByNumber, hasReplay, loadReplay, run, twinOf } from "./data.js";
import { el } from "./dom.js";
import { gamesTable } from "./games.js";
import { differencesOf, sharedMoments } from "./parting.js";
import { dataTable, heading, missingReplay, notFound, panel } from "./parts.js";
import { counted, figure, teamText } from "./words.js";

export async function pairView(state, signal) {
  const first = gamesByNumber.get(2 * state.number - 1);
  if (!first || !twinOf(first)) return notFound("pair");
  const both = [first, twinOf(first)];
  const title = `Pair ${first.pair}`;
  const teams = `${teamText(first, 0)} and ${teamText(first, 1)}`;
  const subtitle =
    run.settings.cards === "fresh"
      ? `${teams} swapped seats, and each game had cards of its own.`
      : `${teams} each played the other's cards. Trumps and starter can differ between the games.`;
  const top = [heading(title, subtitle), panel(null, gamesTable(both))];
  if (!both.every(hasReplay)) return { title, content: [top, missingReplay(first)] };
  const replays = await Promise.all(both.map(loadReplay));
  const [ours, theirs] = replays.map((replay) => replay.deals);
  const shared = [...ours.keys()].filter((deal) => sharedMoments(ours[deal], theirs[deal]).length);
  if (!shared.length) return { title, content: top };
  const comparison = new Comparison(both, replays, shared, state);
  comparison.listen(signal);
  const reveal = () => comparison.element.scrollIntoView();
  const compare = (deal) => {
    comparison.open(deal);
    comparison.menu.focus({ preventScroll: true });
    reveal();
  };
  return {
    title,
    content: [top, comparison.element, swingsPanel(both, replays, compare)],
    shown: () => state.deal && reveal(),
    replaying: both,
  };
}

function swingsPanel(both, replays, onCompare) {
  const [ours, theirs] = replays.map((replay) => replay.deals.map(outcomeOf));
  const deals = ours
    .map((outcome, index) => ({ index, outcomes: [outcome, theirs[index]] }))
    .filter(({ outcomes: [a, b] }) => a.score && b?.score && String(a.deal.hands) === String(b.deal.hands))
    .map((deal) => ({ ...deal, swing: deal.outcomes[0].score.worth - deal.outcomes[1].score.worth }))
    .toSorted(
      (a, b) => Math.abs(b.swing) - Math.abs(a.swing) || pointsApart(b.outcomes) - pointsApart(a.outcomes),
    );
  const widest = Math.abs(deals[0]?.swing) || 1;
  const rows = deals.map(({ outcomes, swing, index }) =>
    el(
      "tr",
      el("td", outcomes[0].deal.number),
      el(
        "td",
        el(
          "div.swing",
          el("span.bar", { "--share": `${(100 * Math.abs(swing)) / widest}%` }),
          el("span", counted(Math.abs(swing), "level")),
        ),
        el(
          "div.muted",
          swing ? ["for ", el("bdi", teamText(both[0], swing > 0 ? 0 : 1))] : "the same result",
        ),
      ),
      both.map((game, side) => outcomeCell(game, outcomes[side])),
      el(
        "td",
        el(
          "button.button",
          { onclick: () => onCompare(index), "aria-label": `Compare deal ${index + 1}` },
          "Compare",
        ),
        differencesOf(replays.map((replay) => replay.deals[index])).map((text) => el("span.tag.lost", text)),
      ),
    ),
  );
  return panel(
    "The same cards, the greatest difference first",
    rows.length
      ? el(
          "div.deals",
          dataTable(["Deal", "Difference", ...both.map((game) => `In game ${game.number}`), ""], rows),
        )
      : el("p.empty", "No deal was played out on the same cards in both games."),
    el("p.muted", "A deal is worth the levels that its winners gain, plus one if they won as attackers."),
  );
}

function outcomeOf(steps) {
  const last = (type) => steps.findLast((step) => step.type === type);
  return { deal: last("deal"), trump: last("trump"), score: last("score") };
}

/** Totals compare only if the same seats attacked. */
function pointsApart([a, b]) {
  return (a.trump.starter - b.trump.starter) % 2 ? 0 : Math.abs(a.score.points - b.score.points);
}

function outcomeCell(game, { deal, trump, score }) {
  const winners = score.starter % 2;
  const role = winners === trump.starter % 2 ? "held" : "took over";
  const href = address("game", { number: game.number, deal: deal.number });
  return el(
    "td",
    el("span.on-phones.muted", `In game ${game.number}: `),
    el(
      "a.playable",
      { href },
      el("bdi", teamText(game, winners)),
      ` ${role}, worth ${Math.abs(score.worth)}`,
    ),
    el(
      "div.muted",
      `${trumpText(trump)} · attackers ${figure(score.points)}`,
      score.bonus > 0 && `, ${score.bonus} from the talon (${score.buried} × ${score.bonus / score.buried})`,
    ),
  );
}
