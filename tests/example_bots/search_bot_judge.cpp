// `arena judge` by the C++ library: house rules as the argument, then a position a
// line in and a ruling a line out.

#include <iostream>

#include "tractor/seat.hpp"

using namespace tractor;

std::string shape_name(const Rules& rules, Cards cards) {
  if (!rules.one_suit(cards)) return "mixed_suits";
  const Shape shape = rules.shape(cards);
  if (shape.is_throw) return "throw";
  return shape.size == 1 ? "single" : shape.size == 2 ? "pair" : "tractor";
}

std::string score(int points) {
  const int levels = levels_won(points);
  return levels < 0 ? R"({"declarers_stay": true, "levels": )" + std::to_string(-levels) + "}"
                    : R"({"declarers_stay": false, "levels": )" + std::to_string(levels - 1) + "}";
}

std::string ruling(const Json& position, HouseRules house) {
  const Rules rules(read_trump(position["trump"]), house);
  const auto read = [&](const Json& names) { return rules.cards(names.texts()); };
  const std::string& kind = position["kind"].text;
  const Cards lead = read(position["lead"]);
  if (kind == "shape") return '"' + shape_name(rules, read(position["cards"])) + '"';
  if (kind == "follow") {
    const bool legal = rules.may_follow(rules.shape(lead), read(position["hand"]), read(position["play"]));
    return legal ? "true" : "false";
  }
  if (kind == "winner") {
    Table table(rules, 0);
    for (const Json& play : position["plays"].items) table.play(read(play));
    return std::to_string(table.trick.winner);
  }
  if (kind == "throw") {
    const std::vector<Json>& others = position["others"].items;
    const Cards led = rules.cards_led(lead, {read(others[0]), read(others[1]), read(others[2])});
    return to_json(rules.names(led));
  }
  return score(position["points"].integer());
}

int main(int, char** argv) {
  const HouseRules house = read_house_rules(JsonParser(argv[1]).parse());
  for (std::string line; std::getline(std::cin, line);)
    std::cout << ruling(JsonParser(line).parse(), house) << '\n';
}
