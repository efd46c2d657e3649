// Each step of a deal as a sentence.
import { cardsText, trumpText } from "./cards.js";
import { el } from "./dom.js";
import { isHiddenFrom } from "./position.js";
import { counted, figure, levelName, rankPlural, signed, teamText } from "./words.js";

/** The sentence, then what no other seat knew: the request's id, a review, a note or a fault's detail.
 `position` follows the step. */
export function telling(step, position, game, viewer) {
  const who = (seat) => `${game.seats[seat].name} (${seat})`;
  const sentence = el("p", SENTENCES[step.type](step, { who, position, game, viewer }));
  if (viewer !== null && viewer !== step.seat) return sentence;
  if (step.request) sentence.append(" ", el("span.request", `request ${step.request}`));
  return [
    sentence,
    step.review && el("p.review", reviewText(step.review)),
    step.note && el("p.note", el("q", el("bdi", step.note))),
    step.detail && el("p.detail", step.detail),
  ];
}

function reviewText({ coach, advised, cost }) {
  const choice = advised.length ? `would choose ${cardsText(advised)}` : "would pass";
  const points = `${figure(Math.abs(cost), 1)} points`;
  return [
    coach ? ["The coach, ", el("bdi", coach), ","] : "The coach",
    ` ${choice}. This move ${cost < 0 ? "gains" : "costs"} ${points}.`,
  ];
}

const SENTENCES = {
  pass: ({ seat, drawn }, { who }) => `${who(seat)} passes with ${counted(drawn, "card")} drawn.`,
  deal: ({ number, rank, starter }, { who }) =>
    `Deal ${number}, played for ${rankPlural(rank)}. ${starter === null ? "Whoever declares" : who(starter)} starts.`,
  redeal: () => "Nobody declared, so the cards are dealt again.",
  declare: ({ seat, cards, drawn }, { who }) =>
    `${who(seat)} declares ${cardsText(cards)} with ${counted(drawn, "card")} drawn.`,
  trump(step, { who }) {
    const turned = step.exposed.length ? `Nobody declared; the talon shows ${cardsText(step.exposed)}. ` : "";
    return `${turned}Trumps: ${trumpText(step)}. ${who(step.starter)} takes the talon.`;
  },
  bury: (step, { who, viewer }) =>
    `${who(step.seat)} buries ${isHiddenFrom(step, viewer) ? `${step.cards.length} cards, unseen` : cardsText(step.cards)}.`,
  play({ seat, cards, shape, withdrawn, penalty }, { who }) {
    if (withdrawn) {
      const cost = penalty ? `attackers ${signed(penalty)}` : "no penalty";
      return `${who(seat)} fails a throw: leads ${cardsText(cards)} and takes back ${cardsText(withdrawn)} (${cost}).`;
    }
    const verb = { single: "leads", pair: "leads the pair", tractor: "leads the tractor", throw: "throws" }[
      shape
    ];
    return `${who(seat)} ${verb ?? "plays"} ${cardsText(cards)}.`;
  },
  trick: ({ winner, taken }, { who, position }) =>
    `${who(winner)} wins trick ${position.tricks}${taken ? ` with ${taken} points` : ""}.`,
  score({ points, buried, bonus, levels, starter }, { position, game }) {
    const team = starter % 2;
    const verb = team === position.starter % 2 ? "holds" : "takes over";
    const [before, after] = [position.deal.levels[team], levels[team]];
    const rise =
      after > before
        ? `goes from ${levelName(before)} to ${levelName(after)}`
        : `stays at ${levelName(after)}`;
    const talon = bonus ? `, ${bonus} of them from the talon (${buried} × ${bonus / buried})` : "";
    return `The attackers end on ${figure(points)} points${talon}. ${teamText(game, team)} ${verb} and ${rise}.`;
  },
  fault: ({ seat, kind }, { who }) => `Fault of ${who(seat)}: ${kind}. The arena answers for it.`,
  forfeit: ({ seat, kind }, { who, game }) =>
    `${who(seat)} forfeits the game: ${kind}. ${teamText(game, game.winner)} wins.`,
};
