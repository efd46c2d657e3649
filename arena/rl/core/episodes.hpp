// One table of a `VectorEnv`: single deals, one after another, played by actions.
#pragma once

#include <cstring>
#include <utility>

#include "choice.hpp"
#include "observation.hpp"
#include "tractor/scoring.hpp"

constexpr int kFinish = kFaces;
constexpr int kActions = kFinish + 1;

// What all the tables share.
struct House {
  RuleBook book;
  std::vector<OrderPlanes> planes;  // as the book's pages

  explicit House(HouseRules rules) : book(rules), planes(book.pages().begin(), book.pages().end()) {}
};

// Beside the cards as bits, it keeps them as planes, which an observation only has to copy.
class Episodes {
 public:
  void reset(const House& house, std::uint64_t seed) {
    house_ = &house;
    random_ = Random(seed);
    begin_deal();
  }

  int seat() const { return phase_ == kDeclare ? drawing_.turn : world_.table.turn; }

  // One bit an action.
  std::uint64_t allowed() const {
    std::uint64_t actions = choices_.may_finish ? bit(kFinish) : 0;
    for (Face face : Each{choices_.cards}) actions |= bit(rules_->card_of[face]);
    return actions;
  }

  // Takes an allowed action. Returns whether that has ended a deal, whose worth is then in `rewards`.
  bool take(int action, float* rewards) {
    if (action != kFinish) {
      chosen_ += once(bit(rules_->face_of[action]));
      find_choices();
      if (choices_.cards) return false;
    }
    const Cards move = std::exchange(chosen_, {});
    if (phase_ == kDeclare) {
      declare(move);
    } else if (phase_ == kBury) {
      add(hands_[seat()], *rules_, move, -1);
      add(buried_, *rules_, move);
      world_.bury(move);
      phase_ = kPlay;
    } else {
      play(move);
    }
    if (phase_ != kPlay || !world_.table.over()) {
      find_choices();
      return false;
    }
    const int worth = standing_.worth(world_.final_points(), rules_->house);
    for (int seat = 0; seat < kSeats; ++seat)
      rewards[seat] = float(world_.table.attacks(seat) ? worth : -worth);
    begin_deal();
    return true;
  }

  void observe(Observation& seen) const {
    std::memset(&seen, 0, sizeof seen);
    const int own = seat();
    if (phase_ == kDeclare) observe_drawing(seen, own);
    if (phase_ != kDeclare) observe_table(seen, own);
    for (int card = 0; card < kFaces; ++card) {
      seen.unseen[card] = unplayed_[card] - seen.hand[card] - seen.buried[card];
    }
    add(seen.hand, *rules_, chosen_, -1);
    add(seen.chosen, *rules_, chosen_);
    seen.phase[phase_] = 1;
    seen.starter[seat_after(standing_.starter, kSeats - own)] = 1;
    seen.levels[0] = seen.levels[1] = static_cast<std::int8_t>(standing_.levels[0]);
  }

 private:
  enum Phase { kDeclare, kBury, kPlay };

  const OrderPlanes& planes_of(const Rules& rules) const {
    return house_->planes[&rules - house_->book.pages().data()];
  }

  void begin_deal() {
    const int rank = random_.below(kRanks);
    standing_ = {{kFirstLevel + rank, kFirstLevel + rank}, random_.below(kSeats)};
    drawing_ = Drawing(house_->book, shuffled(random_), kRankLetters[rank], standing_.starter);
    rules_ = &house_->book.no_trumps();
    phase_ = kDeclare;
    chosen_ = {};
    hands_ = played_ = {};
    shown_ = trick_ = {};
    buried_ = {};
    unplayed_.fill(2);
    if (drawing_.turn == kNobody) hand_over_talon();
    find_choices();
  }

  void declare(Cards cards) {
    shown_[seat()] = shown_[seat()] | cards;
    drawing_.declare(cards);
    if (drawing_.turn == kNobody) hand_over_talon();
  }

  void hand_over_talon() {
    world_ = drawing_.dealt(drawing_.trump());
    shown_[standing_.starter] += drawing_.exposed();
    const Rules& no_trumps = *std::exchange(rules_, world_.table.rules);
    for (int seat = 0; seat < kSeats; ++seat) {
      shown_[seat] = rules_->from(no_trumps, shown_[seat]);
      add(hands_[seat], *rules_, world_.hands[seat]);
    }
    phase_ = kBury;
  }

  void play(Cards attempt) {
    const int player = seat();
    const Cards cards = trick_[player] = world_.play(attempt);
    shown_[player] = (shown_[player] - cards) | (attempt - cards);
    add(hands_[player], *rules_, cards, -1);
    add(unplayed_, *rules_, cards, -1);
    if (world_.table.trick.plays > 0) return;
    for (int seat = 0; seat < kSeats; ++seat) add(played_[seat], *rules_, std::exchange(trick_[seat], {}));
  }

  void find_choices() {
    const Trick& trick = world_.table.trick;
    const Cards hand = world_.hands[seat()];
    if (phase_ == kDeclare) {
      choices_ = declaration_choices(drawing_.legal(seat()), chosen_);
    } else if (phase_ == kBury) {
      choices_ = burial_choices(hand, chosen_);
    } else {
      choices_ = trick.plays ? follow_choices(*rules_, trick.lead, hand, chosen_)
                             : lead_choices(*rules_, hand, chosen_);
    }
  }

  void observe_drawing(Observation& seen, int own) const {
    const DrawingView now = drawing_.view();
    const OrderPlanes& planes = planes_of(house_->book[drawing_.trump_so_far()]);
    seen.trump = planes.trump;
    seen.strength = planes.strength;
    add(seen.hand, *rules_, now.hand);
    for (int steps = 0; steps < kSeats; ++steps) {
      const int seat = seat_after(own, steps);
      add(seen.shown[steps], *rules_, shown_[seat]);
      seen.hand_sizes[steps] = (now.drawn - seat_after(seat, kSeats - now.starter) + 3) / kSeats;
      seen.winner[steps] = seat == now.declarer;
    }
  }

  void observe_table(Observation& seen, int own) const {
    const Table& table = world_.table;
    const OrderPlanes& planes = planes_of(*rules_);
    seen.trump = planes.trump;
    seen.strength = planes.strength;
    seen.hand = hands_[own];
    if (own == table.starter) seen.buried = buried_;
    for (int steps = 0; steps < kSeats; ++steps) {
      const int seat = seat_after(own, steps);
      seen.played[steps] = played_[seat];
      add(seen.shown[steps], *rules_, shown_[seat]);
      if (steps) add(seen.trick[steps - 1], *rules_, trick_[seat]);
      seen.hand_sizes[steps] = static_cast<std::int8_t>(world_.hands[seat].size());
      if (!table.lacks_pair[seat]) continue;
      for (int suit = 0; suit < kSuits; ++suit) {
        seen.voids[steps][suit] = (table.lacks[seat] & rules_->suit[suit]) != 0;
        seen.pairless[steps][suit] = (table.lacks_pair[seat] & rules_->suit[suit]) != 0;
      }
    }
    if (table.trick.plays > 0) {
      seen.winner[seat_after(table.trick.winner, kSeats - own)] = 1;
      seen.above = planes.above[highest(trick_[table.trick.winner].faces)];
    }
    seen.points = static_cast<std::int8_t>(std::clamp(table.points / 5, -127, 127));
  }

  const House* house_ = nullptr;
  const Rules* rules_ = nullptr;  // whose faces the cards here are: of no trumps while drawing
  Phase phase_ = kDeclare;
  Standing standing_;
  Cards chosen_;
  Choices choices_;
  std::array<Cards, kSeats> shown_, trick_;
  World world_;
  std::array<Plane, kSeats> hands_{}, played_{};
  Plane buried_{}, unplayed_{};
  Drawing drawing_;
  Random random_;
};
