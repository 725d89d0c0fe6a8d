"""What the protocol asks of a kit that tells which lines ran, judged by its engine's comments."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from model import Json, calls_of

CALLS = ["roll", "note", "reject", "fail"]  # each has a line that runs for that call alone
UNWATCHED = "once"
ENTRY = 2  # the source's index in the watch list, after two that must not match


class Source:
    """The engine's source, with the line of each comment `marker: NAME`."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        lines = path.read_text("utf-8", "replace").split("\n")
        self.markers = {name: number for number, line in enumerate(lines, 1)
                        for name in re.findall(r"marker: (\w+)", line)}

    def lacks(self) -> list[str]:
        return [name for name in [*CALLS, UNWATCHED] if name not in self.markers]

    def watch_list(self, is_whole: bool) -> list[Json]:
        lines = sorted([line, line] for name, line in self.markers.items() if name != UNWATCHED)
        asked: Json = {"all": True} if is_whole else {"lines": lines}
        return [{"file": self.path.name[1:], "all": True}, {"file": "absent", "lines": [[1, 9]]},
                {"file": f"{self.path.parent.name}/{self.path.name}", **asked}]

    def _marked(self, lines: list[int]) -> set[str]:
        return {name for name, line in self.markers.items() if line in lines}

    def _code_faults(self, replies: list[Json], is_whole: bool) -> Iterator[str]:
        code = [item for reply in replies for item in reply.get("code") or []]
        files = {(item["file"], item["path"]) for item in code}
        if files != {(ENTRY, self.path.as_posix())}:
            yield f"code: expected entry {ENTRY} at {self.path.as_posix()}, got {sorted(files)}"
        lines, loading, functions = ([each for item in code for each in item.get(key) or []]
                                     for key in ("lines", "loading", "functions"))
        wanted = set(self.markers) - (set() if is_whole else {UNWATCHED})
        if self._marked(lines) != wanted:
            yield f"code: expected the lines of {sorted(wanted)}, got {sorted(self._marked(lines))}"
        if stray := [line for line in lines if not any(a <= line <= z for _, a, z in functions)]:
            yield f"code: the lines {stray} are in none of its functions"
        if loading and self._marked(loading) != {"loading"} & wanted:
            yield f"code: loading has the lines of {sorted(self._marked(loading))}"
        ran = {line for reply in replies for item in reply.get("lines") or [] for line in item[2:]}
        if not ran <= set(lines):
            yield f"lines: {sorted(ran - set(lines))} ran, but are not in code"

    def faults(self, requests: list[Json], replies: list[Json], is_whole: bool) -> Iterator[str]:
        yield from self._code_faults(replies, is_whole)
        told: set[str] = set()
        for request, reply in zip(requests, replies):
            got = {(step, name) for step, entry, *lines in reply.get("lines") or []
                   for name in (self._marked(lines) if entry == ENTRY else [f"entry {entry}"])}
            ran = {call for call in calls_of(request) if call[1] in CALLS}
            ran |= {(0, UNWATCHED)} if is_whole and request["rule"] == UNWATCHED else set()
            ran = ran if request.get("lines") else set()
            told |= {name for _, name in got}
            is_right = got == ran
            if is_whole:  # then a line need be told only once, and may be put in a later step
                is_right = told >= {name for _, name in ran} and all(
                    any(name == it and first <= step for first, it in ran) for step, name in got)
            if not is_right:
                yield (f"lines (id {request['id']}): expected the markers {sorted(ran)}, "
                       f"got {sorted(got)}")
