"""Has Hypothesis generate and run so many scenarios, and prints their rate by processor time."""

import random
import sys
import time
from typing import Any

from hypothesis import HealthCheck, Phase, given, settings, strategies

from attack_groups import PERCENT, RANGES, play

FIELDS: dict[str, Any] = {name: strategies.integers(0, most) for name, most in RANGES.items()}
FIELDS["difficulty"] = strategies.sampled_from(list(PERCENT))
outcomes: list[dict[str, Any]] = []


@settings(max_examples=int(sys.argv[1]), database=None, deadline=None, derandomize=True,
          phases=[Phase.generate], suppress_health_check=list(HealthCheck))
@given(strategies.fixed_dictionaries(FIELDS), strategies.integers(0, 2**64 - 1))
def run(scenario: dict[str, Any], seed: int) -> None:
    outcomes.append(play(scenario, random.Random(seed).randint))


began = time.process_time()
run()
print(len(outcomes) / (time.process_time() - began))
