// The list of games, filtered and in pages.
import { address, remember, within } from "./address.js";
import { botsByName, games, hasReplay, isRated, run, twinOf } from "./data.js";
import { el, fill } from "./dom.js";
import {
  dataTable,
  gameLink,
  heading,
  notFound,
  numberHeader,
  panel,
  replaysText,
  teamLinks,
} from "./parts.js";
import { counted, endingText, figure, levelName } from "./words.js";

const GAMES_A_PAGE = 50;

// `seats` are those of the chosen bot, or all four.
const KINDS = new Map([
  ["", { title: "All games", test: () => true }],
  ["wins", { title: "Its wins", needsBot: true, test: (game, seats) => game.winner === seats[0] % 2 }],
  [
    "losses",
    { title: "Its losses", needsBot: true, test: (game, seats) => game.winner === 1 - (seats[0] % 2) },
  ],
  ["faults", { title: "With a fault", test: (game, seats) => countIn(game.faults, seats) }],
  ["throws", { title: "With a failed throw", test: (game, seats) => countIn(game.throws, seats) }],
  ["mistakes", { title: "With a mistake", test: (game, seats) => countIn(game.mistakes, seats) }],
  ["replays", { title: "With a replay", test: hasReplay }],
]);

// The things that a game's row counts by seat, each with its word in the address of a replay.
const COUNTS = [
  { field: "faults", word: "fault", title: "Faults" },
  { field: "throws", word: "throw", title: "Failed throws" },
  { field: "mistakes", word: "mistake", title: "Mistakes" },
];

export function gamesView(state) {
  const unknown = [state.bot, state.against].find((name) => name && !botsByName.has(name));
  if (unknown) return notFound("bot", unknown);
  if (!KINDS.has(state.only ?? "")) return notFound("kind of game", state.only);
  const kinds = [...KINDS].filter(
    ([key]) => key !== "mistakes" || state.only === key || games.some((game) => game.mistakes),
  );
  const names = [["", "Any"], ...[...botsByName.keys()].map((name) => [name, name])];
  const menus = {
    bot: menu(names, state.bot),
    against: menu(names, state.against),
    only: menu(
      kinds.map(([key, kind]) => [key, kind.title]),
      state.only,
    ),
    rated: menu(
      [
        ["", "Rated or not"],
        ["yes", "Rated"],
        ["no", "Not rated"],
      ],
      state.rated,
    ),
  };
  const list = el("div");
  const count = el("span.muted", { role: "status" });
  const earlier = el("button.button", { onclick: () => show(page - 1) }, "Previous");
  const later = el("button.button", { onclick: () => show(page + 1) }, "Next");
  let page;

  function show(wanted) {
    for (const option of menus.only.options)
      option.disabled = KINDS.get(option.value).needsBot && !menus.bot.value;
    if (menus.only.selectedOptions[0].disabled) menus.only.value = "";
    const filter = Object.fromEntries(Object.entries(menus).map(([key, { value }]) => [key, value]));
    const found = games.filter((game) => passes(game, filter));
    const pages = Math.ceil(found.length / GAMES_A_PAGE);
    page = within(wanted, 1, pages);
    remember("games", { ...filter, page: page > 1 ? page : null });
    fill(list, gamesTable(found.slice((page - 1) * GAMES_A_PAGE, page * GAMES_A_PAGE), filter.bot));
    const unrated = filter.rated ? 0 : found.filter((game) => !isRated(game)).length;
    const split = unrated > 0 && ` (${figure(found.length - unrated)} rated, ${figure(unrated)} not)`;
    fill(count, counted(found.length, "game"), split, pages > 1 && `, page ${page} of ${figure(pages)}`);
    earlier.hidden = later.hidden = pages < 2;
  }

  show(state.page);
  const cards = run.settings.cards === "fresh" ? "on fresh cards" : "on the same cards";
  const labels = [
    el("label", "Bot", menus.bot),
    el("label", "Against", menus.against),
    el("label", "Show", menus.only),
    (state.rated === "no" || !games.every(isRated)) && el("label", "Counting", menus.rated),
  ];
  return {
    title: "Games",
    content: [
      heading("Games", [`Games come in pairs, ${cards} with the teams swapped. `, replaysText()]),
      el("div.filters", { onchange: () => show(1) }, labels, el("div.pager", count, earlier, later)),
      panel(null, list),
    ],
  };
}

function menu(choices, chosen) {
  return el(
    "select",
    choices.map(([value, text]) => el("option", { value, selected: value === chosen }, text)),
  );
}

function seatsOf(game, name) {
  return [0, 1, 2, 3].filter((seat) => !name || game.seats[seat].name === name);
}

function countIn(bySeat, seats) {
  return seats.reduce((sum, seat) => sum + (bySeat?.[seat] ?? 0), 0);
}

function passes(game, { bot, against, only, rated }) {
  const seats = seatsOf(game, bot);
  return (
    (!rated || isRated(game) === (rated === "yes")) &&
    seatsOf(game, against).some((other) => seats.some((seat) => (seat + other) % 2)) &&
    KINDS.get(only).test(game, seats)
  );
}

/** With the name of a bot, only its own faults, throws and mistakes are counted. */
export function gamesTable(list, bot) {
  if (!list.length) return el("p.empty", "No games.");
  const counts = COUNTS.filter(({ field }) => list.some((game) => game[field]));
  const headers = [
    "Game",
    "Seats 0 and 2",
    "Seats 1 and 3",
    "Levels",
    numberHeader("Deals"),
    "Ended by",
    ...counts.map(({ title }) => numberHeader(bot ? `Its ${title.toLowerCase()}` : title)),
    "Pair",
  ];
  const rows = list.map((game) => gameRow(game, counts, seatsOf(game, bot)));
  return el("div.games", dataTable(headers, rows));
}

function gameRow(game, counts, seats) {
  const tag = (text) => el("span.tag", text);
  const forfeit = address("game", { number: game.number, forfeit: game.forfeit?.seat });
  return el(
    "tr",
    el("td", gameLink(game, {}, game.number)),
    [0, 1].map((team) => el("td", teamLinks(game, team), game.winner === team && el("span.tag.won", "won"))),
    el("td", game.levels.map(levelName).join(" : ")),
    el("td.number", game.deals),
    el(
      "td",
      game.forfeit ? el("a", { href: forfeit }, endingText(game)) : endingText(game),
      game.winner === null && tag("draw"),
      !isRated(game) && tag("not rated"),
    ),
    counts.map((count) => countCell(game, count, seats)),
    el("td", twinOf(game) && el("a", { href: address("pair", { number: game.pair }) }, `Pair ${game.pair}`)),
  );
}

function countCell(game, { field, word, title }, seats) {
  const guilty = seats.filter((seat) => game[field]?.[seat]);
  if (!guilty.length) return el("td.number.muted", 0);
  const href = address("game", { number: game.number, [word]: guilty.join("") });
  const label = el("span.on-phones", `${title}: `);
  return el(
    "td.number.count",
    el("a", { href, title: "Go to the first" }, label, countIn(game[field], seats)),
  );
}
