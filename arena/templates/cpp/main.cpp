// A Tractor bot: one JSON request a line on stdin, one reply a line on stdout.
//
// Each function returns cards. Every one of the options is legal. std::cerr writes to the bot's log.
// The folder tractor/ has the rules and counts the cards; begin with seat.hpp, memory.hpp and cards.hpp.
#include <iostream>
#include <vector>

#include "tractor/seat.hpp"

using namespace tractor;

Seat seat;
Random generator;
double boldness;  // from bot.toml, anew in each game

// Show cards to name trumps, or return {} to pass. The pass is the first option.
Cards declare(const std::vector<Cards>& options) {
  return generator.fraction() < boldness ? options.back() : Cards{};
}

// Put down any 8 cards of seat.memory.hand. The first option is a sensible choice.
Cards bury(const std::vector<Cards>& options) { return options[0]; }

// Lead if seat.memory.table.trick.plays is 0, else follow. This plays cards that are ahead and that no
// unseen card of their suit can top, if it has any.
Cards play(const std::vector<Cards>& options) {
  for (Cards cards : options) {
    if (!seat.knows_trumps()) break;  // only if it was not sent the deal from its start
    const Faces higher = seat.rules().above[highest(cards.faces)];
    if (seat.winner(cards) == seat.memory.table.turn && (seat.memory.unseen() & higher).empty()) return cards;
  }
  return options[generator.below(static_cast<int>(options.size()))];
}

Cards answer(const Json& request) {
  seat.read(request);
  const std::string& type = request["type"].text;
  const std::vector<Cards> options = seat.options(request);
  if (type == "start") {
    generator = Random(request["seed"].integer());
    const Json& value = request["params"]["boldness"];
    boldness = value.is_null() ? 0.5 : value.number;
  }
  if (type == "declare") return declare(options);
  if (type == "bury") return bury(options);
  if (type == "play") return play(options);
  return options[0];
}

int main() {
  std::ios::sync_with_stdio(false);
  for (std::string line; std::getline(std::cin, line);) {
    const Json request = JsonParser(line).parse();
    const Cards cards = answer(request);
    // std::endl flushes, without which the arena would never see the reply.
    std::cout << "{\"id\":" << request["id"].integer() << ",\"cards\":" << to_json(seat.rules().names(cards))
              << "}" << std::endl;
  }
}
