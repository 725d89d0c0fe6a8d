"""Two builds of one small game, and short ways to compare them."""

import textwrap

from engines import engine
from puppet import corpus

# A build is the body of the loop over steps. It fills `out`, and reads `g` (given) and `step`.
FRAME = """
def play(game):
    g, roll, chance, state = game.given, game.roll, game.chance, {}
    for step in game:
        out = {}
BODY
        yield out
"""


def build(work, name, body, **greeting):
    lines = textwrap.indent(textwrap.dedent(body), " " * 8)
    return engine(work, name, FRAME.replace("BODY", lines), **greeting)


def changed(body, old, new):
    assert old in body
    return body.replace(old, new)


class Builds:
    """Entries are those of a corpus, less their ids."""

    def __init__(self, work, old, new, *entries):
        self.work = work
        self.old, self.new = build(work, "old", old), build(work, "new", new)
        self.corpus = corpus(work, *(f"id: e{i}, {entry}" for i, entry in enumerate(entries)))

    def arguments(self, flags, hunt):
        return ["diff", self.old, self.new, self.corpus, "-j", 1,
                *([] if hunt else ["--hunt", 0]), *flags]

    def diff(self, *flags, status=1, hunt=False):
        result = self.work.json(*self.arguments(flags, hunt), status=status)
        assert result["ok"] is (status == 0)
        assert result["differing"] == sum(group["count"] for group in result["groups"])
        return result

    def group(self, *flags, **options):
        [only] = self.diff(*flags, **options)["groups"]
        return only

    def text(self, *flags, status=1, hunt=False):
        return self.work.run(*self.arguments(flags, hunt), status=status).stdout


def titles(result):
    return [(group["title"], group["count"]) for group in result["groups"]]
