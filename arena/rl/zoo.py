"""`env()`, which imports PettingZoo only when it is called."""

from typing import Any

from arena.tractor import CLASSIC, Rules


def env(*, rules: Rules = CLASSIC, format: str = "deal", render_mode: str | None = None) -> Any:
    """A PettingZoo AEC environment of one deal or, with `format="game"`, of a whole game."""
    try:
        from pettingzoo.utils import OrderEnforcingWrapper  # type: ignore[import-untyped]
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            "env() needs PettingZoo: install the arena as `pip install '.[rl]'`"
        ) from error
    from arena.rl.aec import TractorEnv

    return OrderEnforcingWrapper(TractorEnv(rules, format, render_mode))
