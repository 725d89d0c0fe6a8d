"""One scenario of 10,000 steps, with a million draws in all, goes through every command."""

import pytest

from engines import die, engine
from puppet import corpus

pytestmark = [pytest.mark.slow, pytest.mark.plain_build]

# A roll with one value agrees with the dice function, and spares Python a million calls of it.
LONG = """
    FIXED = b"".join(b'["d",%d,%d,%d],' % (n, n, n) for n in range(99))

    def play(game):
        for step, _ in enumerate(game):
            yield {"step": step, "last": game.roll("last", 1, 1000)}

    def send(message):
        write(frame(message).replace(b'"draws":[', b'"draws":[' + FIXED))
"""
STEPS = "id: a, steps: {$list: {min: 10000, max: 10000, of: {}}}"
PATIENT = ("--timeout", 250, "-j", 1)


def test_a_million_draws(work):
    command = engine(work, "long", LONG)
    digest = work.json("record", corpus(work, STEPS), "-e", command, *PATIENT)["digest"]
    work.run("replay", "baseline", "-e", command, *PATIENT)
    assert work.json("verify")["runs"][0]["digest"] == digest
    trace = work.json("show", "baseline", 0)
    played, last = trace["played"], die(int(trace["seed"], 16), 9999, "last", 0, 1, 1000)
    assert (len(played), sum(len(step["draws"]) for step in played)) == (10000, 1000000)
    assert played[-1] == {"draws": [["d", n, n, n] for n in range(99)] + [["last", 1, 1000, last]],
                          "outcome": {"step": 9999, "last": last}}
    export = work.run("export", "baseline").stdout
    assert work.json("import", "-", "--name", "copy", feed=export)["digest"] == digest
