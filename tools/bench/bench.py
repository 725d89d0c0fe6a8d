"""Measures ruletrace beside other tools, in one run, and prints ratios against their targets."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import kits
import large
import odds
import throughput
import wide
from runner import ROOT, Bench

PARTS = (
    throughput.store,
    throughput.check,
    throughput.properties,
    throughput.jobs,
    throughput.fresh,
    throughput.long,
    throughput.diff,
    throughput.cost,
    throughput.scale,
    large.large,
    wide.wide,
    odds.odds,
    kits.kits,
    kits.large_kits,
    kits.starter,
    kits.godot,
    kits.love,
)


def main() -> int:
    parts = {part.__name__: part for part in PARTS}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="parts:\n" + "\n".join(f"  {name:<12}{part.__doc__}"
                                      for name, part in parts.items()))
    parser.add_argument("--build", type=Path, required=True, help="the build folder")
    parser.add_argument("--repeats", type=int, default=3, help="runs to take the median of")
    parser.add_argument("--rows", default="", metavar="SHAPE:COMMAND",
                        help="of the tables, only the rows that these two patterns match")
    parser.add_argument("parts", nargs="*", metavar="PART", help="all of them by default")
    options = parser.parse_args()
    if not set(options.parts) <= set(parts):
        parser.error(f"the parts are: {', '.join(parts)}")

    build = options.build.resolve()
    with tempfile.TemporaryDirectory(prefix="ruletrace-bench-") as folder:
        os.chdir(folder)
        bench = Bench(build, options.repeats, options.rows)
        for name in options.parts or parts:
            print(f"\n{name}: {parts[name].__doc__}", flush=True)
            parts[name](bench)
        os.chdir(ROOT)
    return 1 if bench.missed else 0


if __name__ == "__main__":
    sys.exit(main())
