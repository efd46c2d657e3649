"""A request as a person sees it: the numbered hand, the options and the question."""

from collections.abc import Iterator

from rich.text import Text

from arena.report.terminal.cards import DIVIDER, by_suit, card_text, cards_text, flow, high_to_low, trump_name
from arena.text import counted
from arena.tractor import Trump
from arena.tractor.cards import TALON_SIZE, Cards
from arena.tractor.requests import DecisionRequest

_COLUMN = 4
_OPTIONS_SHOWN = 10


class Turn:
    """`hand` and `options` are in the order in which they are numbered. `default` is what Enter does."""

    def __init__(self, request: DecisionRequest, trump: Trump, width: int) -> None:
        self._request = request
        self._trump = trump
        self._width = width
        self.declaring = request["type"] == "declare"
        self.hand = high_to_low(request["hand"], trump)
        self.options: list[Cards] = sorted(
            map(tuple, filter(None, request["options"])), key=len, reverse=True
        )
        self.default: Cards | None = None
        if self.declaring or (len(request["options"]) == 1 and not request["more"]):
            self.default = tuple(request["options"][0])

    def lines(self) -> Iterator[Text]:
        yield Text()
        yield Text(self._state(), "dim")
        if self._request["type"] == "bury":
            yield Text.assemble("The talon gave you ", cards_text(self._request["talon"], self._trump))
        yield from self._numbered_hand()
        yield from self.option_lines(_OPTIONS_SHOWN)

    def option_lines(self, most: int) -> Iterator[Text]:
        pieces = [
            Text.assemble((f"o{number}", "green"), " ", cards_text(cards, self._trump))
            for number, cards in enumerate(self.options[:most], 1)
        ]
        if len(self.options) > most:
            pieces.append(Text(f"({len(self.options) - most} more: type options)", "dim"))
        return flow(Text("  "), pieces, Text("   "), self._width)

    def question(self) -> str:
        request = self._request
        if request["type"] == "declare":
            return "Declare, or Enter to pass"
        if request["type"] == "bury":
            return f"Bury {TALON_SIZE} cards"
        if self.default:
            return "No choice: press Enter"
        return (
            f"Play {counted(len(request['trick'][0]['cards']), 'card')}" if request["trick"] else "Your lead"
        )

    def _state(self) -> str:
        request = self._request
        if request["type"] == "declare":
            return f"You have drawn {len(self.hand)} of your 25 cards."
        side = "an attacker" if (request["seat"] - request["starter"]) % 2 else "a declarer"
        total = f" Attackers: {request['points']} of 80." if request["type"] == "play" else ""
        return f"Trumps: {trump_name(self._trump)}. You are {side}.{total}"

    def _numbered_hand(self) -> Iterator[Text]:
        """Rows of cards over their numbers. A suit is split only if it is wider than the screen."""
        fitting = max(1, (self._width - 2) // _COLUMN)
        parts = [
            suit[start : start + fitting]
            for suit in by_suit(self.hand, self._trump)
            for start in range(0, len(suit), fitting)
        ]
        cards, numbers, place = Text(" "), Text(" "), 0
        for part in parts:
            if place and cards.cell_len + 2 + _COLUMN * len(part) > self._width:
                yield from (cards, numbers)
                cards, numbers = Text(" "), Text(" ")
            elif place:
                cards, numbers = Text.assemble(cards, " ", DIVIDER), Text.assemble(numbers, "  ")
            for card in part:
                place += 1
                face = card_text(card, self._trump)
                cards = Text.assemble(cards, " " * (_COLUMN - face.cell_len), face)
                numbers.append(str(place).rjust(_COLUMN), "dim")
        yield from (cards, numbers)
