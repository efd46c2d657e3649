// The rules of a trick, with the house rules that change them.
#pragma once

#include "tractors.hpp"

namespace tractor {

enum class ThrowPenalty { kPerCard, kPerThrow, kNone };
enum class TalonMultiplier { kTwiceCards, kDouble, kPower };

struct HouseRules {
  bool follow_tractor = false;
  bool throw_tractors = false;
  bool no_trump_keeps_rank = false;
  bool red_jokers_override = false;
  ThrowPenalty throw_penalty = ThrowPenalty::kPerCard;
  TalonMultiplier talon_multiplier = TalonMultiplier::kTwiceCards;
  unsigned must_defend = 0;  // one bit a rank, from the 2 up
};

// What a lead asks of the other seats.
struct Shape {
  int suit = 0;
  int size = 0;
  int pairs = 0;         // those in tractors too
  Lengths tractors = 0;  // those that a winning play must match
  bool is_throw = false;
  std::array<Lengths, 2> owed{};  // those to follow with, by either reading of the lead
};

constexpr Face kCannotWin = -1;

// The order and the house rules: all that stays the same through a deal.
struct Rules : Order {
  HouseRules house;

  explicit Rules(Trump trump = {}, HouseRules house = {}) : Order(trump), house(house) {}

  Shape shape(Cards lead) const {
    Shape shape{first_suit(lead), lead.size(), count(lead.pairs)};
    if (shape.size == 1) return shape;
    shape.is_throw = lead.singles() || run_from(*this, lead.pairs, lowest(lead.pairs)) != lead.pairs;
    if (shape.pairs < 2 || (shape.is_throw && !house.throw_tractors)) return shape;
    Lengths shortest = ~Lengths{0};
    for_each_split(*this, lead.pairs, [&](const Split& split) {
      Lengths lengths = 0;
      for_each_run(*this, split, [&](Faces run) { lengths += one_tractor(count(run)); });
      shape.tractors = std::max(shape.tractors, lengths);
      shortest = std::min(shortest, lengths);
    });
    if (shape.is_throw || house.follow_tractor) shape.owed = {shape.tractors, shortest};
    return shape;
  }

  bool may_follow(const Shape& lead, Cards hand, Cards play) const {
    const Cards held = hand & suit[lead.suit];
    const Cards given = play & suit[lead.suit];
    const auto meets = [&](Lengths owed) {
      return best_cover(*this, given.pairs, owed).lengths == best_cover(*this, held.pairs, owed).lengths;
    };
    return hand.contains(play) && play.size() == lead.size &&
           given.size() == std::min(lead.size, held.size()) &&
           count(given.pairs) >= std::min(lead.pairs, count(held.pairs)) &&
           (meets(lead.owed[0]) || meets(lead.owed[1]));
  }

  // The face that speaks for a play of the lead's shape, or `kCannotWin` for another shape.
  Face deciding_face(const Shape& lead, Cards play) const {
    if (!lead.pairs) return highest(play.faces);
    if (count(play.pairs) < lead.pairs) return kCannotWin;
    if (!lead.tractors) return highest(play.pairs);
    const Faces tractor = top_tractor(*this, play.pairs, lead.tractors);
    return tractor ? highest(tractor) : kCannotWin;
  }

  // The deciding face of a follow that beats the play decided by `best`, else `kCannotWin`.
  Face beats(const Shape& lead, Cards play, Face best) const {
    const bool ruff = lead.suit != kTrumps && !(play.faces & ~trumps());
    if (!ruff && (lead.is_throw || (play.faces & ~suit[lead.suit]))) return kCannotWin;
    const Face face = deciding_face(lead, play);
    return face != kCannotWin && (over(best) & bit(face)) ? face : kCannotWin;
  }

  // The faces that rank above this one in a trick.
  Faces over(Face face) const { return above[face] | (suit_of[face] == kTrumps ? 0 : trumps()); }

  // What a lead comes to: itself, or the part of a throw that must be led because another hand beats it.
  Cards cards_led(Cards attempt, const std::array<Cards, 3>& others) const {
    if (!shape(attempt).is_throw) return attempt;
    const Faces single = lowest_bit(attempt.singles());
    const Faces held = others[0].faces | others[1].faces | others[2].faces;
    if (single && (held & above[lowest(single)])) return once(single);
    if (!house.throw_tractors) {
      const Faces pair = lowest_bit(attempt.pairs);
      return pair && beatable(pair, others) ? twice(pair) : attempt;
    }
    bool stands = false;
    Faces failed = kAllFaces;
    for_each_split(*this, attempt.pairs, [&](const Split& split) {
      bool split_stands = true;
      for_each_run(*this, split, [&](Faces run) {
        if (!beatable(run, others)) return;
        split_stands = false;
        if (std::pair{count(run), run} < std::pair{count(failed), failed}) failed = run;
      });
      stands |= split_stands;
    });
    return stands ? attempt : twice(failed);
  }

  // Whether one of the hands holds a higher run of as many pairs.
  bool beatable(Faces run, const std::array<Cards, 3>& hands) const {
    for (Cards hand : hands) {
      for (Face start : Each{hand.pairs & above[lowest(run)]}) {
        if (tractor_from(*this, hand.pairs, start, count(run))) return true;
      }
    }
    return false;
  }

  int throw_penalty(int withdrawn) const {
    if (house.throw_penalty == ThrowPenalty::kNone) return 0;
    return house.throw_penalty == ThrowPenalty::kPerThrow ? 10 : 10 * withdrawn;
  }

  int talon_multiplier(const Shape& last_lead) const {
    if (house.talon_multiplier == TalonMultiplier::kTwiceCards) return 2 * last_lead.size;
    if (house.talon_multiplier == TalonMultiplier::kDouble) return 2;
    if (last_lead.tractors) return 1 << 2 * longest(last_lead.tractors);
    return last_lead.pairs ? 4 : 2;
  }
};

// The rules under every trump, made once, since an `Order` takes microseconds to make.
class RuleBook {
 public:
  explicit RuleBook(HouseRules house = {}) {
    for (char rank : kRankLetters) {
      for (char suit : kSuitLetters) pages_.emplace_back(Trump{rank, suit}, house);
      pages_.emplace_back(Trump{rank, 0}, house);
    }
    pages_.emplace_back(Trump{}, house);
  }

  const std::vector<Rules>& pages() const { return pages_; }
  const Rules& no_trumps() const { return pages_.back(); }

  const Rules& operator[](Trump trump) const {
    if (!trump.rank) return no_trumps();
    return pages_[kRankLetters.find(trump.rank) * kSuits + (trump.suit ? kSuitLetters.find(trump.suit) : 4)];
  }

 private:
  std::vector<Rules> pages_;
};

}  // namespace tractor
