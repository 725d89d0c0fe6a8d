"""The cases of cases.json, in the current folder, as one parametrized test."""

import json
import random
from pathlib import Path
from typing import Any

import pytest

from attack_groups import play

CASES = json.loads(Path("cases.json").read_text())


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_case(case: dict[str, Any]) -> None:
    assert play(case["given"], random.randint) == case["expect"]
