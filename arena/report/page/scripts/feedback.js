// The front of an entrant's own page: its place, what went wrong, and what to do about it.
import { gameButtons, opponentsPanel, programLines, standingText, versionsPanel } from "./bot.js";
import { botsByName, games, gamesByNumber, run } from "./data.js";
import { el } from "./dom.js";
import { gamesTable } from "./games.js";
import { measureCards } from "./measures.js";
import { botLink, commandLine, heading, markTag, panel } from "./parts.js";
import { faultLine, faultsPanel, mistakesPanel } from "./troubles.js";
import { counted } from "./words.js";

export function feedbackView() {
  const { name, path, setback, faults, worst } = run.feedback;
  const bot = botsByName.get(name);
  const hasPlayed = games.some((game) => game.seats.includes(bot));
  const authorOf = ({ game, seat }) => gamesByNumber.get(game).seats[seat];
  const own = faults.filter((fault) => authorOf(fault) === bot);
  const older = faults.filter((fault) => !own.includes(fault));
  return {
    title: `Feedback for ${name}`,
    content: [
      heading(
        [el("bdi", name), bot && !setback && markTag(bot)],
        bot ? standingText(bot) : "Not rated",
        ...(hasPlayed ? gameButtons(bot) : []),
      ),
      bot && programLines(bot),
      setback && setbackPanel(setback, path),
      hasPlayed && [faultsPanel(bot, own, evidenceItem), measureCards(bot), mistakesPanel(bot)],
      worst.length > 0 &&
        panel(
          "Its worst games, with its own notes",
          gamesTable(worst.map((number) => gamesByNumber.get(number))),
        ),
      versionsPanel(bot ?? { entrant: name }),
      older.length > 0 &&
        panel(
          "Faults of earlier versions",
          el(
            "ul.faults",
            older.map((fault) => evidenceItem(fault, null, [botLink(authorOf(fault)), ": "])),
          ),
        ),
      hasPlayed && opponentsPanel(bot),
      el(
        "ul.footnotes",
        el("li", `${counted(run.ranked, "bot")} ranked, each by its latest version. ${run.summary}`),
        el("li", "Elo is strength: a bot 200 ahead wins 3 games in 4. In brackets is its 95% interval."),
        el("li", "This page is yours alone: it holds your bot's logs and notes, and no other entrant's."),
      ),
    ],
  };
}

function setbackPanel({ title, reason, mend }, path) {
  const [summary, ...evidence] = reason.split("\n");
  return el(
    "section.panel.setback",
    el("h2", title),
    el("p", path && [el("bdi", path), ": "], summary),
    evidence.length > 0 && el("pre.long", evidence.join("\n")),
    el("p", el("strong", "What to do: "), withCode(mend)),
  );
}

/** Advice is given once for each kind of fault, and the first log is open. */
function evidenceItem(fault, index, prefix) {
  const { kind, detail, mend, notes, log, requests, file, reproduce, in_powershell } = fault;
  const isFirstOfKind = run.feedback.faults.find((other) => other.kind === kind) === fault;
  const href = URL.createObjectURL(new Blob([requests], { type: "application/x-ndjson" }));
  return el(
    "li",
    prefix,
    faultLine(fault),
    el("p.detail", detail),
    isFirstOfKind && el("p.detail", el("strong", "What to do: "), withCode(mend)),
    el(
      "details",
      { id: file, open: isFirstOfKind },
      el("summary", "Its log and notes, and how to make it happen again"),
      el("h3", "What it printed in this game"),
      log ? el("pre.long", log) : el("p.empty", "Nothing."),
      notes.length > 0 && [el("h3", "Its last notes before the fault"), el("pre.long", notes.join("\n"))],
      el("h3", "To make it happen again"),
      el(
        "p.detail",
        "Save ",
        el("a", { href, download: file }, file),
        ", the requests that it was sent, and run:",
      ),
      commandLine(navigator.userAgent.includes("Windows") ? in_powershell : reproduce),
      confinementLine(),
    ),
  );
}

function confinementLine() {
  const { sandbox, memory } = run.settings;
  const limits = [
    sandbox && ["in a sandbox, with no network and no files but its own", "--sandbox"],
    memory && [
      `with ${Math.floor(memory / 2 ** 20)} MiB of memory`,
      `--memory ${Math.floor(memory / 2 ** 20)}M`,
    ],
  ].filter(Boolean);
  if (!limits.length) return null;
  const [words, flags] = [0, 1].map((part) => limits.map((limit) => limit[part]));
  return el(
    "p.detail.muted",
    withCode(`It played ${words.join(", and ")}. For the same on Linux, add \`${flags.join(" ")}\`.`),
  );
}

function withCode(text) {
  return text.split("`").map((part, index) => (index % 2 ? el("code", part) : part));
}
