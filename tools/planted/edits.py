"""Chooses one-line edits of a game's rules by a seed, in JavaScript, Python, C, CSV and JSON.

Lines are read by patterns and by their indentation. That is enough for the games here.
"""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from projects import Game


@dataclass(frozen=True)
class Edit:
    kind: str
    file: str
    line: int
    scope: str  # the first line of its entry or function, or the row itself
    old: str
    new: str | None  # None drops the line

    def __str__(self) -> str:
        return f"{self.file}:{self.line} {self.kind}: {self.old.strip()}  ->  " + (
            self.new.strip() if self.new else "(dropped)")


STRINGS = r'"(?:[^"\\\n]|\\.)*"' + r"|'(?:[^'\\\n]|\\.)*'"
PYTHON_TEXT = re.compile(rf'"""[\s\S]*?"""|#.*|{STRINGS}')
OTHER_TEXT = re.compile(rf"/\*[\s\S]*?\*/|`[^`]*`|//.*|#.*|{STRINGS}")
FUNCTION = re.compile(r" *def |function |\w[\w *]* \*?\w+\(.*[),]$"
                      r"| +(?!if|for|while|switch)\w+\(.*\) \{$")
# An index or the head of a loop is left alone, as an edit there mostly reads past an array.
NUMBER = re.compile(r"(?<![\w.\[])\d+(\.\d+)?(?![\w.])|(?<=\[)\d+(?=,)")
LOOP = re.compile(r" *(for|while) \(")
STATEMENT = re.compile(r" +(?!return|const|let|for|if|while)[\w.>\[\]-]+"
                       r"(\(.*\)| [-+*/|&]?= .*[\w)\]]|\+\+|--);?$")
SWAPS = {
    "comparison": {"<": "<=", "<=": "<", ">": ">=", ">=": ">",
                   "==": "!=", "!=": "==", "===": "!==", "!==": "==="},
    "boolean": {"&&": "||", "||": "&&", "and": "or", "or": "and",
                "true": "false", "false": "true", "True": "False", "False": "True"},
    "operator": {"+": "-", "-": "+", "*": "+", "/": "*", "//": "*", "+=": "-=", "-=": "+="},
}
TOKEN = re.compile(r"\w+|(?<= )[-+*/<>=!&|]+(?= |$)")
KINDS = ["number", *SWAPS, "statement", "cell"]
REFACTORING = "refactoring"


def depth(line: str) -> int:
    return len(line) - len(line.lstrip())


def other_number(match: re.Match[str]) -> str:
    if match[1]:
        return f"{float(match[0]) * 1.25:g}"
    return str(int(match[0]) + max(1, int(match[0]) // 4))


def rewrites(line: str, code: str, is_row: bool) -> Iterator[tuple[str, str]]:
    """Each kind of edit within a line, and the new line. `code` is it without text or comments."""
    def replace(match: re.Match[str], text: str) -> str:
        return line[:match.start()] + text + line[match.end():]

    for match in NUMBER.finditer(code):
        yield "cell" if is_row else "number", replace(match, other_number(match))
        if not is_row:
            yield REFACTORING, replace(match, f"({match[0]})")
    if is_row:
        return
    if value := re.search(r"(?<=return )\w+(?=;?$)", code):
        yield REFACTORING, replace(value, f"({value[0]})")
    for match in TOKEN.finditer(code):
        for kind, swaps in SWAPS.items():
            if match[0] in swaps:
                yield kind, replace(match, swaps[match[0]])


def edits_of(game: Game, folder: Path, file: str) -> Iterator[Edit]:
    text = (folder / file).read_text()
    blanked = (PYTHON_TEXT if file.endswith(".py") else OTHER_TEXT).sub(
        lambda match: re.sub(".", "_" if match[0][0] in "'\"`" else " ", match[0]), text)
    lines, codes = text.split("\n"), [code.rstrip() for code in blanked.split("\n")]
    around: list[int] = []  # the lines that enclose this one, and itself
    for at, (line, code) in enumerate(zip(lines, codes)):
        if code in ("", "{"):
            continue
        around = [outer for outer in around if depth(codes[outer]) < depth(code)] + [at]
        scope = lines[around[0] if FUNCTION.match(codes[around[0]]) else around[:2][-1]].strip()
        is_row = not any(FUNCTION.match(codes[outer]) for outer in around)
        if FUNCTION.match(code) or LOOP.match(code) or not game.is_rule(scope, line, is_row):
            continue
        for kind, new in rewrites(line, code, is_row):
            yield Edit(kind, file, at + 1, scope, line, new)
        has_neighbour = depth(code) in (depth(codes[at - 1]), depth(codes[(at + 1) % len(codes)]))
        if not is_row and has_neighbour and STATEMENT.match(code):
            yield Edit("statement", file, at + 1, scope, line, None)


def candidates(game: Game, folder: Path, files: list[str], kinds: list[str],
               seed: int) -> Iterator[Edit]:
    """All edits of those kinds in a seeded order, in which each kind is as likely to come next."""
    dice = random.Random(seed)
    edits = [edit for file in files for edit in edits_of(game, folder, file)]
    dice.shuffle(edits)
    piles = [[edit for edit in edits if edit.kind == kind] for kind in kinds]
    while piles := [pile for pile in piles if pile]:
        yield dice.choice(piles).pop()


def is_apart(edit: Edit, others: list[Edit]) -> bool:
    """Edits of adjacent lines would be one change."""
    return all(edit.file != other.file or (edit.scope != other.scope
                                           and abs(edit.line - other.line) > 1)
               for other in others)


def apply(folder: Path, edits: list[Edit]) -> None:
    for edit in sorted(edits, key=lambda edit: -edit.line):
        lines = (folder / edit.file).read_text().split("\n")
        lines[edit.line - 1:edit.line] = [] if edit.new is None else [edit.new]
        (folder / edit.file).write_text("\n".join(lines))


def place(edit: Edit, edits: list[Edit]) -> tuple[str, int]:
    """Its file and line once all are applied. A dropped line has the one after it."""
    return edit.file, edit.line - sum(
        other.new is None and other.file == edit.file and other.line < edit.line for other in edits)
