"""The adapter of docs/existing-code.md, which is newer than the history that it spans."""

import re
import shutil

import pytest

from harness import PYTHON, ROOT
from histories import History

GAME = """
from types import SimpleNamespace
def %s(hp, roll):
    return %s
"""


@pytest.mark.slow
def test_only_the_change_of_a_rule_is_named(work):
    history = History(work)
    for subject, name, result in [
            ("start", "attack", "hp - roll(1, 6)"),
            ("rename", "resolve_attack", "hp - roll(1, 6)"),
            ("hit harder", "resolve_attack", "hp - roll(1, 6) - 1"),
            ("return more", "resolve_attack", "SimpleNamespace(hp=hp - roll(1, 6) - 1)")]:
        history.commit(subject, files={"game.py": GAME % (name, result)})
    page = (ROOT / "docs/existing-code.md").read_text()
    [adapter] = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    folder = history.work.write("adapter/engine.py", adapter.encode()).parent
    shutil.copy(ROOT / "kits/python/ruletrace_kit.py", folder)
    work.write("corpus.yaml", "{rule: blow, scenarios: [{id: a, count: 5, given: {hp: 9}}]}")
    engine = f'{PYTHON} -S -B "$RULETRACE_PROJECT/adapter/engine.py"'
    assert history.blamed(history.bisect("start", toy=("-e", engine))) == ["hit harder"]
