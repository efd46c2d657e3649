// A Tractor bot: one JSON request a line on stdin, one reply a line on stdout.
//
// Each function returns cards, such as {"TH", "TH"}. Every entry of request["options"] is legal.
// std::cerr writes to the bot's log.
#include <iostream>
#include <random>
#include <string>
#include <vector>

#include "json.hpp"

using Cards = std::vector<std::string>;

std::mt19937 generator;

Cards cards_of(const Json& list) {
    Cards cards;
    for (const Json& card : list.items) cards.push_back(card.text);
    return cards;
}

Cards random_option(const Json& request) {
    const auto& options = request["options"].items;
    return cards_of(options[generator() % options.size()]);
}

// Show cards to name trumps, or return {} to pass. The pass is the first option.
Cards declare(const Json& request) { return random_option(request); }

// Put down any 8 cards of request["hand"]. The first option is a sensible choice.
Cards bury(const Json& request) { return cards_of(request["options"].items[0]); }

// Lead if request["trick"] is empty, else follow.
Cards play(const Json& request) { return random_option(request); }

Cards answer(const Json& request) {
    const std::string& type = request["type"].text;
    if (type == "start") generator.seed(request["seed"].integer());
    if (type == "declare") return declare(request);
    if (type == "bury") return bury(request);
    if (type == "play") return play(request);
    return cards_of(request["options"].items[0]);
}

int main() {
    std::ios::sync_with_stdio(false);
    for (std::string line; std::getline(std::cin, line);) {
        const Json request = JsonParser(line).parse();
        std::string cards;
        for (const std::string& card : answer(request)) cards += (cards.empty() ? "\"" : ",\"") + card + '"';
        // std::endl flushes, without which the arena would never see the reply.
        std::cout << "{\"id\":" << request["id"].integer() << ",\"cards\":[" << cards << "]}" << std::endl;
    }
}
