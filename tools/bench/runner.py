"""Runs commands for the parts of the benchmark, measures them, and prints figures and verdicts."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
MOST_GROWTH = 20  # of the time, for ten times the input; a quadratic cost gives a hundred
LEAST_SECONDS = 0.005  # a small input counts as taking so long, since less is noise


@dataclass
class Cost:
    seconds: float  # by the wall clock
    mebibytes: float  # of the largest process
    output: str
    processor_seconds: float = 0  # of the command and all that it started
    own_seconds: float = 0  # the processor time of the command's own process

    @property
    def engine_seconds(self) -> float:
        return self.processor_seconds - self.own_seconds

    def beside(self, other: "Cost") -> float:
        """The ratio of the processor times. That of wall-clock times is noise on a busy machine."""
        return self.processor_seconds / other.processor_seconds


class Bench:
    """Runs commands in the current folder, and counts the targets that were missed."""

    def __init__(self, build: Path, repeats: int, rows: str) -> None:
        self.build = build
        self.program = build / "bin" / "ruletrace"
        self.repeats = repeats
        self.rows = rows
        self.missed = 0
        self.usage = Path("usage").resolve()
        subprocess.run(["cc", "-O2", HERE / "usage.c", "-o", self.usage], check=True)

    def once(self, *command: object, status: int = 0, makes: str = "") -> Cost:
        if makes:
            Path(makes).unlink(missing_ok=True)
        began = time.perf_counter()
        done = subprocess.run([self.usage, "use", *map(str, command)],
                              capture_output=True, text=True, check=False)
        seconds = time.perf_counter() - began
        if done.returncode != status:
            sys.exit(f"{command} exited with {done.returncode}\n{done.stdout}{done.stderr}")
        own, whole, kibibytes = map(float, Path("use").read_text().split())
        return Cost(seconds, kibibytes / 1024, done.stdout, whole, own)

    def side_by_side(self, *jobs: Callable[[], Cost], times: int = 1) -> list[Cost]:
        """Takes the jobs in turn, again and again. Gives median times and the greatest memory.

        Short jobs are noisy, and so ask for more `times` the usual repeats."""
        rounds = [[job() for job in jobs] for _ in range(times * self.repeats)]
        return [Cost(statistics.median(cost.seconds for cost in costs),
                     max(cost.mebibytes for cost in costs), costs[0].output,
                     statistics.median(cost.processor_seconds for cost in costs),
                     statistics.median(cost.own_seconds for cost in costs))
                for costs in zip(*rounds)]

    def ruletrace(self, *arguments: object, status: int = 0) -> Cost:
        return self.once(self.program, *arguments, status=status)

    def record(self, db: str, *arguments: object) -> Cost:
        return self.once(self.program, "record", *arguments, "--db", db, makes=db)

    def compile(self, name: str, *sources: object) -> str:
        self.once("cc", "-O2", '-DRT_VERSION="bench"', "-I", ROOT / "include",
                  "-I", ROOT / "src/rules", *sources, self.build / "libruletrace-kit.a",
                  "-lsqlite3", "-o", name)
        return f"./{name}"

    def judge(self, what: str, value: float, unit: str, least: float = 0, most: float = 0) -> None:
        met = value <= most if most else value >= least
        self.missed += not met
        target = f"{'at most' if most else 'at least'} {most or least:g}{unit}"
        print(f"{what:<52}{value:>9.2f}{unit:<4} {target:<16} {'ok' if met else 'MISSED'}")


def note(what: str, text: str) -> None:
    print(f"  {what:<50}{text}")


def note_rate(what: str, count: int, cost: Cost) -> None:
    seconds = cost.processor_seconds
    note(what, f"{count / seconds:>9,.0f}/s  {seconds:6.2f} s  {cost.mebibytes:4.0f} MiB")
