# A Tractor bot: one JSON request a line on stdin, one reply a line on stdout.
#
# Each function gets the request and gives a list of cards, such as ["TH", "TH"]. Every entry of .options is
# legal. `debug` writes to the bot's log.

# .chance is no part of the protocol: the loop at the bottom adds it, a random number from 0 up to 1.
def random_option: .options[.chance * (.options | length) | floor];

# Show cards to name trumps, or give [] to pass. The pass is the first option.
def declare: random_option;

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

# jq has no random numbers, so the loop's state is a linear congruential generator.
foreach inputs as $request (
  0;
  (if $request.type == "start" then $request.seed else . end) * 69069 + 1 | fmod(.; 4294967296);
  . as $state | $request | .chance = $state / 4294967296 | {id, cards: answer}
)
