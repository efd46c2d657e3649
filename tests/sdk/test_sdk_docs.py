"""The code and the commands of the SDK's page and of the tutorial, run as they are printed."""

import re

from support import ROOT

from arena import sdk, tractor


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.DOTALL | re.MULTILINE)


def test_the_examples_of_the_sdk_page_run(capsys):
    namespace = {"__name__": "page"}
    for _, code in blocks("sdk.md"):
        exec(code, namespace)
    assert "won; the attackers took" in capsys.readouterr().out


def test_the_sdk_page_names_all_that_is_public():
    views = []

    class Keeper(sdk.Bot):
        def play(self, view):
            views.append(view)
            return view.options[0]

    sdk.play_game([Keeper() for _ in range(4)], 1, format="deal")
    public = {
        name for name in [*sdk.__all__, *tractor.__all__, *dir(sdk.Bot), *dir(views[0])] if name[0] != "_"
    }
    assert public <= set(re.findall(r"\w+", (ROOT / "docs/sdk.md").read_text()))
