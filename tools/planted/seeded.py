"""Measures `diff git:main` on seeded edits, beside random play of as many steps."""

import argparse
import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import edits
import projects
from edits import Edit

# An edit that breaks most games would hide all others, so each is first tried on this many.
TRIAL_GAMES = 10
TRIALS_PER_EDIT = 4  # a small game may have fewer subtle edits than are wanted
# An engine that takes longer is in an endless loop. A game takes a fraction of a second.
START_SECONDS, GAME_SECONDS = 20, 1

Play = tuple[str, dict[str, Any]]  # a request, and the original's reply to it
COLUMNS = ["game", "seed", "edits", "found", "as one group", "groups of none", "groups of several",
           "not found", "cost", "random play", "refactoring: cost", "lines run"]


class Bench:
    """One game's original, and its random games."""

    def __init__(self, game: projects.Game, scratch: Path, options: argparse.Namespace) -> None:
        self.game, self.options, self.scratch = game, options, scratch
        self.project = projects.create(game, scratch / game.name, options.program)
        self.trial = self.clone(scratch / f"{game.name}-trial")
        self.sample = cache(self.record)
        if any(self.differing([], self.sample(0)[:TRIAL_GAMES])):
            sys.exit(f"{game.name}: the original does not repeat its own games")

    def clone(self, folder: Path) -> Path:
        shutil.rmtree(folder, ignore_errors=True)
        projects.git(self.scratch, "clone", "--quiet", str(self.project.folder), str(folder))
        return folder

    def ruletrace(self, folder: Path, *arguments: str, log: str = "") -> Any:
        done = subprocess.run([self.options.program, *arguments, "--json"], cwd=folder, text=True,
                              env={**os.environ, "PLANTED_LOG": log}, capture_output=True)
        if done.returncode > 1 or not done.stdout:
            sys.exit(f"{folder.name}: {done.stderr}")
        return json.loads(done.stdout)

    def record(self, seed: int) -> list[Play]:
        """The games of the corpus with that seed. Those of seed 0 are diff's own sample."""
        requests, replies = self.scratch / "requests", self.scratch / "replies"
        for path in requests, replies:
            path.unlink(missing_ok=True)
        engine = f"tee -a {requests} | ({self.project.command}) | tee -a {replies}"
        run = self.ruletrace(self.project.folder, "record", "--replace", "-e", engine, "-j1",
                             "--recheck=1", f"--seed={seed}")
        lines = requests.read_text().split("\n")[:run["traces"]]
        return list(zip(lines, read_replies(replies.read_bytes())))

    def differing(self, planted: list[Edit], games: list[Play]) -> Iterator[tuple[Play, bool]]:
        """The games in which those edits show, and whether the engine failed in each."""
        projects.git(self.trial, "checkout", "--quiet", ".")
        edits.apply(self.trial, planted)
        limit = START_SECONDS + GAME_SECONDS * len(games)
        output = subprocess.run(
            ["timeout", str(limit), "sh", "-c", self.project.command], cwd=self.trial,
            env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}, capture_output=True,
            input="".join(f"{request}\n" for request, _ in games).encode()).stdout
        for game, reply in itertools.zip_longest(games, read_replies(output)):
            if reply != game[1]:
                yield game, reply is None or reply["error"]

    def is_subtle(self, edit: Edit) -> bool:
        failures = [failed for _, failed in self.differing([edit], self.sample(0)[:TRIAL_GAMES])]
        return not any(failures) and len(failures) <= TRIAL_GAMES // 2

    def choose(self, kinds: list[str], seed: int) -> list[Edit]:
        chosen: list[Edit] = []
        offered = edits.candidates(self.game, self.project.folder, self.project.sources, kinds,
                                   seed)
        apart = (edit for edit in offered if edits.is_apart(edit, chosen))
        for edit in itertools.islice(apart, TRIALS_PER_EDIT * self.options.edits):
            if edit.kind == edits.REFACTORING or self.is_subtle(edit):
                chosen.append(edit)
            if len(chosen) == self.options.edits:
                break
        return chosen

    def diff(self, name: str, planted: list[Edit]) -> tuple[Any, float]:
        """The result, and the steps that the engines played for each step of the sample."""
        folder = self.clone((self.options.keep or self.scratch) / f"{self.game.name}-{name}")
        edits.apply(folder, planted)
        with tempfile.TemporaryDirectory() as log:
            result = self.ruletrace(folder, "diff", "git:main", log=log)
            steps = sum(path.read_bytes().count(b'"outcome":') for path in Path(log).iterdir())
        if not self.options.keep:
            shutil.rmtree(folder)
        return result, steps / (2 * sum(map(steps_of, self.sample(0))))

    def random_play(self, planted: list[Edit], cost: float) -> list[Edit]:
        """Those that show, each planted alone, in `cost` samples' worth of random steps.

        The edits that have not shown play together first, and then alone in the games that differ.
        That misses only edits which cancel each other exactly."""
        hidden = list(planted)
        steps_left = cost * sum(map(steps_of, self.sample(0)))
        for seed in itertools.count():
            if not hidden or steps_left <= 0:
                break
            games = []
            for game in self.sample(seed):
                if steps_left > 0:
                    games.append(game)
                    steps_left -= steps_of(game)
            if suspects := [game for game, _ in self.differing(hidden, games)]:
                parts = suspects[:TRIAL_GAMES], suspects[TRIAL_GAMES:]  # the first often suffices
                hidden = [edit for edit in hidden
                          if not any(any(self.differing([edit], part)) for part in parts if part)]
        return [edit for edit in planted if edit not in hidden]

    def row(self, seed: int) -> list[object]:
        chosen = self.choose(edits.KINDS, seed)
        batches = {f"{seed}": chosen}
        if self.options.alone:
            batches = {f"{seed}-{number}": [edit] for number, edit in enumerate(chosen, 1)}
        counts: Counter[str] = Counter()
        missed: Counter[str] = Counter()
        costs = []
        for name, planted in batches.items():
            result, cost = self.diff(name, planted)
            costs.append(cost)
            places = {edits.place(edit, planted): edit for edit in planted}
            groups = [places.keys() & {(code["file"], code["line"])
                                       for code in group.get("code", [])}
                      for group in result["groups"]]
            counts.update(none=sum(not named for named in groups),
                          several=sum(len(named) > 1 for named in groups))
            shown = [] if self.options.no_random else self.random_play(planted, cost)
            for place, edit in places.items():
                naming, status = sum(place in named for named in groups), status_of(place, result)
                counts.update(found=int(naming > 0), one=int(naming == 1), random=edit in shown)
                missed.update([] if naming else [status])
                if self.options.verbose:
                    luck = ", shows at random" if edit in shown else ""
                    print(f"    {status}, groups: {naming}{luck}; {edit}")

        refactored = self.choose([edits.REFACTORING], seed)
        result, refactoring_cost = self.diff(f"{seed}-refactoring", refactored)
        if result["groups"]:
            sys.exit(f"{self.game.name}, seed {seed}: diff reports a difference in a refactoring")
        run = sum(status_of((edit.file, edit.line), result) == "agrees" for edit in refactored)
        return [self.game.name, seed, len(chosen),
                *(counts[key] for key in ("found", "one", "none", "several")),
                ", ".join(f"{count} {status}" for status, count in sorted(missed.items())),
                f"{sum(costs) / len(costs):.1f}",
                "" if self.options.no_random else counts["random"],
                f"{refactoring_cost:.1f}", f"{run} of {len(refactored)}"]


def read_replies(output: bytes) -> list[dict[str, Any]]:
    """What is compared of each whole reply."""
    messages = [json.loads(text.split(b"\n")[0]) for text in output.split(b"\x1e")[1:]
                if b"\n" in text]
    return [{"error": "error" in reply, "rejected": "rejected" in reply,
             **{key: reply.get(key) for key in ("steps", "choices", "done")}}
            for reply in messages if "id" in reply]


def steps_of(game: Play) -> int:
    return len(game[1]["steps"] or [])


def status_of(place: tuple[str, int], result: Any) -> str:
    return next((code["status"] for code in result.get("code", [])
                 if code["file"] == place[0] and code["line"] <= place[1] <= code["last_line"]),
                "unlisted")


def main(options: argparse.Namespace) -> int:
    print("|", " | ".join(COLUMNS), "|")
    print("|---|--:|--:|--:|--:|--:|--:|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.games:
            bench = Bench(projects.GAMES[name], Path(scratch), options)
            for seed in options.seeds:
                print("|", " | ".join(map(str, bench.row(seed))), "|", flush=True)
    return 0
