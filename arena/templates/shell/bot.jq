# A Tractor bot: one JSON request a line on stdin, one reply a line on stdout.
#
# Each function gets the request and gives a list of cards, such as ["TH", "TH"]. Every entry of .options is
# legal. `debug` writes to the bot's log.

# The loop at the bottom adds to each request .chance, a random number from 0 up to 1, and .params, the values
# in bot.toml that the game's `start` brought.
def random_option: .options[.chance * (.options | length) | floor];

# Show cards to name trumps, or give [] to pass. The pass is the first option.
def declare: if .chance < (.params.boldness // 0.5) then .options[-1] else [] end;

# Put down any 8 cards of .hand. The first option is a sensible choice.
def bury: .options[0];

# Lead if .trick is empty, else follow.
def play: random_option;

def answer:
  if .type == "declare" then declare
  elif .type == "bury" then bury
  elif .type == "play" then play
  else .options[0]
  end;

# jq has no random numbers, so the loop keeps the seed of a linear congruential generator.
foreach inputs as $request (
  {seed: 0};
  if $request.type == "start" then $request | {seed, params} else . end
  | .seed = (.seed * 69069 + 1 | fmod(.; 4294967296));
  $request + {params, chance: (.seed / 4294967296)} | {id, cards: answer}
)
