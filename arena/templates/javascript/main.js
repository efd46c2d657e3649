// A Tractor bot: one JSON request a line on stdin, one reply a line on stdout.
//
// Each function returns an array of cards, such as ["TH", "TH"]. Every entry of request.options is legal.
// console.error writes to the bot's log.

// The values in bot.toml take the place of these, anew in each game.
const params = { boldness: 0.5 };

// Show cards to name trumps, or return [] to pass. The pass is the first option.
function declare(request) {
  return chance() < params.boldness ? request.options[request.options.length - 1] : [];
}

// Put down any 8 cards of request.hand. The first option is a sensible choice.
function bury(request) {
  return request.options[0];
}

// Lead if request.trick is empty, else follow.
function play(request) {
  return choose(request.options);
}

// Math.random cannot be seeded, so this is a linear congruential generator.
let randomState = 0;

function chance() {
  randomState = (Math.imul(randomState, 1664525) + 1013904223) >>> 0;
  return randomState / 2 ** 32;
}

function choose(items) {
  return items[Math.floor(chance() * items.length)];
}

function answer(request) {
  switch (request.type) {
    case "start":
      randomState = request.seed;
      Object.assign(params, request.params);
      return [];
    case "declare":
      return declare(request);
    case "bury":
      return bury(request);
    case "play":
      return play(request);
    default:
      return request.options[0];
  }
}

// Some versions of readline also end a line at U+2028, which JSON text may hold.
let unfinished = "";
process.stdin.setEncoding("utf8").on("data", (chunk) => {
  const lines = (unfinished + chunk).split("\n");
  unfinished = lines.pop();
  for (const request of lines.map((line) => JSON.parse(line))) {
    console.log(JSON.stringify({ id: request.id, cards: answer(request) }));
  }
});
