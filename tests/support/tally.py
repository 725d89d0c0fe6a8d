"""usage: tally.py JUNIT_FILE...
Lists what was skipped or failed in several runs of pytest, and counts the tests. One that ran on
two builds counts once, by its worse result."""

import sys
from collections import Counter
from xml.etree import ElementTree

VERDICTS = ["passed", "skipped", "failed"]  # from best to worst


def judge(case):
    if case.find("failure") is not None or case.find("error") is not None:
        return "failed", ""
    skipped = case.find("skipped")
    return ("passed", "") if skipped is None else ("skipped", f": {skipped.get('message')}")


def main(files):
    results = {}
    for file in files:
        for case in ElementTree.parse(file).iter("testcase"):
            name = f"{case.get('classname')}::{case.get('name')}"
            results.setdefault(name, []).append(judge(case))
    counts = Counter()
    for name, runs in sorted(results.items()):
        verdict, reason = max(runs, key=lambda run: VERDICTS.index(run[0]))
        counts[verdict] += 1
        if verdict != "passed":
            print(f"{verdict} {name}{reason}")
    print(f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped")
    return 0 if counts["passed"] and not counts["failed"] else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
