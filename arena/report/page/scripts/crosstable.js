// Who beat whom, as a heat map from orange to blue. Every cell also gives its score.
import { ratedBots, run, scoreAgainst } from "./data.js";
import { el } from "./dom.js";
import { botLink, botName, gamesOf, heading, markTag, notice, panel } from "./parts.js";
import { shareWon, wonLost } from "./words.js";

const MOST_NAMED_COLUMNS = 10;
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

export function crosstableView() {
  const named = ratedBots.length <= MOST_NAMED_COLUMNS;
  const headers = ratedBots.map((bot) =>
    el(
      "th",
      { scope: "col", title: bot.name },
      named ? [el("span.on-phones", bot.row.rank), botName(bot)] : bot.row.rank,
    ),
  );
  const rows = ratedBots.map((bot) =>
    el(
      "tr",
      el("th", { scope: "row" }, el("span.place", bot.row.rank), el("span", botLink(bot), markTag(bot))),
      ratedBots.map((opponent) => heatCell(bot, opponent)),
    ),
  );
  const letters = run.crosstable.reduce((most, [, , score]) => Math.max(most, wonLost(score).length), 0);
  const table = el(
    "table.crosstable",
    { class: named && "named", "--columns": ratedBots.length, "--letters": letters, onkeydown: moveFocus },
    el("thead", el("tr", el("td"), headers)),
    el("tbody", rows),
  );
  // One stop for the Tab key; the arrow keys reach the rest.
  table.querySelectorAll("th a").forEach((link, index) => (link.tabIndex = index ? -1 : 0));
  const scale = [0, 0.25, 0.5, 0.75, 1].map((share) => el("span.heat", heat(share), `${100 * share}%`));
  return {
    title: "Crosstable",
    content: [
      heading(
        "Crosstable",
        "Games won–lost by the row against the column. A cell leads to its games; arrow keys move between cells.",
      ),
      rows.length ? panel(null, el("div.scroller.tall", table)) : notice("No bot is rated."),
      el("p.scale", el("span.muted", "Share won by the row"), scale),
    ],
  };
}

export function heat(share) {
  return { class: share < 0.5 ? "behind" : "ahead", "--heat": `${Math.round(200 * Math.abs(share - 0.5))}%` };
}

function heatCell(bot, opponent) {
  const score = scoreAgainst(bot, opponent);
  if (!score) return el("td", { class: bot === opponent && "self" });
  const href = gamesOf(bot, { against: opponent.name });
  const title = `${bot.name} against ${opponent.name}: ${wonLost(score)}`;
  return el("td.heat", heat(shareWon(score)), el("a", { href, title, tabindex: -1 }, wonLost(score)));
}

function moveFocus(event) {
  const from = event.target.closest("td, th");
  if (!from || !ARROWS[event.key] || event.altKey || event.metaKey) return;
  event.preventDefault();
  const [down, right] = ARROWS[event.key];
  let [row, column] = [from.parentElement.rowIndex, from.cellIndex];
  let cell;
  do {
    cell = event.currentTarget.rows[(row += down)]?.cells[(column += right)];
  } while (cell && !cell.querySelector("a"));
  if (!cell) return;
  event.target.tabIndex = -1;
  Object.assign(cell.querySelector("a"), { tabIndex: 0 }).focus();
}
