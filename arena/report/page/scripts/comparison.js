// One deal of a pair on two tables, opened at the first move where its games part.
import { address, remember, within } from "./address.js";
import { el, fill } from "./dom.js";
import { felt } from "./felt.js";
import { differencesOf, momentsOf, moveAt, partingOf, sharedMoments } from "./parting.js";
import { copyLinkButton, gameLink, teamLabel } from "./parts.js";
import { positionAfter } from "./position.js";
import { telling } from "./story.js";

export class Comparison {
  /** `shared` are the deals that began on the same cards, from 0. `state` is from the address. */
  constructor(both, replays, shared, state) {
    Object.assign(this, { both, replays });
    const options = shared.map((deal) =>
      el("option", { value: deal }, [`Deal ${deal + 1}`, ...differencesOf(this.#steps(deal))].join(" · ")),
    );
    this.menu = el(
      "select",
      { "aria-label": "Deal", onchange: () => this.open(Number(this.menu.value)) },
      options,
    );
    const button = (text, target) => el("button.button", { onclick: () => this.#go(target()) }, text);
    this.inPlay = button("First difference in play", () => this.#parting(true));
    this.remark = el("p", { role: "status" });
    this.tables = el("div.both-tables");
    this.element = el(
      "section.panel.comparison",
      el("h2", "Where the games part"),
      el(
        "div.actions",
        this.menu,
        button("Previous move", () => this.at - 1),
        button("Next move", () => this.at + 1),
        button("First difference", () => this.#parting()),
        this.inPlay,
        copyLinkButton(),
      ),
      this.remark,
      this.tables,
    );
    this.#begin(shared.includes(state.deal - 1) ? state.deal - 1 : shared[0]);
    this.#draw(state.step ?? this.#parting());
  }

  open(deal) {
    this.#begin(deal);
    this.#go(this.#parting());
  }

  listen(signal) {
    const onKey = (event) => {
      const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!direction || event.altKey || event.metaKey || event.ctrlKey) return;
      event.preventDefault();
      this.#draw(this.at + direction);
      addEventListener("keyup", () => this.#go(this.at), { once: true, signal });
    };
    addEventListener("keydown", onKey, { signal });
  }

  #steps(deal = this.deal) {
    return this.replays.map((replay) => replay.deals[deal]);
  }

  #begin(deal) {
    this.deal = this.menu.value = deal;
    this.moments = sharedMoments(...this.#steps());
    const reachPlay = this.#steps().every((steps) => steps.some((step) => step.type === "bury"));
    const isAlike = reachPlay && !differencesOf(this.#steps()).length;
    this.inPlay.hidden = !isAlike || this.#parting(true) === this.#parting();
  }

  /** Its place among the moments, which is the last if they never part. */
  #parting(inPlay) {
    return moveAt(this.moments, partingOf(this.#steps(), inPlay) ?? Infinity);
  }

  #go(at) {
    this.#draw(at);
    remember("pair", { number: this.both[0].pair, deal: this.deal + 1, step: this.at });
  }

  #draw(at) {
    this.at = within(at, 0, this.moments.length - 1);
    const tags = differencesOf(this.#steps()).map((text) => [" ", el("span.tag.lost", text)]);
    fill(this.remark, this.#remark(), tags);
    const moment = this.moments[this.at];
    const moving = this.#steps()
      .map((steps) => steps[momentsOf(steps).indexOf(moment)])
      .find(Boolean);
    fill(
      this.tables,
      this.#steps().map((steps, index) => this.#table(this.both[index], steps, moment, moving)),
    );
  }

  #remark() {
    if (partingOf(this.#steps()) === null) return "The two games played this deal alike.";
    const distance = this.at - this.#parting();
    if (distance)
      return distance < 0 ? "Up to here the games are alike." : "The games have parted before this.";
    return this.at
      ? "The games part here."
      : "The games differ from the start, in the rank or in who starts.";
  }

  /** `moving` is the step of this moment, which only one of the games may have. */
  #table(game, steps, moment, moving) {
    const moments = momentsOf(steps);
    const move = moveAt(moments, moment);
    const position = positionAfter(steps, move);
    const isWaiting = moments[move] < moment;
    const drawsOn = isWaiting && position.held && moving.held && steps[move].type !== "forfeit";
    const drawn = drawsOn ? { held: moving.held } : null;
    return el(
      "div.stage",
      el(
        "p.sides",
        gameLink(game, { deal: this.deal + 1, move }, `Game ${game.number}`),
        teamLabel(game, 0),
        teamLabel(game, 1),
      ),
      el(
        "div.caption",
        isWaiting &&
          el("p", drawsOn ? "Nobody declares here. Before:" : "No move here in this game. Before:"),
        telling(steps[move], position, game, null),
      ),
      el("div.felt", felt(game, { ...position, ...drawn }, drawn ?? steps[move], null)),
    );
  }
}

export function comparisonAddress(game, deal) {
  return address("pair", { number: game.pair, deal: deal + 1 });
}
