"""Shows pytest each case of a C unit test, so that one run schedules and counts all tests."""

import functools
import re
import subprocess
import tempfile

import pytest

from harness import BUILD, ENVIRONMENT


class Program(pytest.File):
    """unit/PART/NAME_test.c, which is built as PART.NAME and is run once for all its cases."""

    @functools.cached_property
    def cases(self):
        return re.findall(r"\bCASE\(\s*(\w+)\)", self.path.read_text())

    def collect(self):
        assert self.cases, "it has no CASE()"
        return [Case.from_parent(self, name=name) for name in self.cases]

    @functools.cached_property
    def run(self):
        name = f"{self.path.parent.name}.{self.path.stem.removesuffix('_test')}"
        with tempfile.TemporaryDirectory() as folder:
            return subprocess.run([BUILD / "tests" / name], cwd=folder, timeout=300,
                                  env={**ENVIRONMENT, "CMOCKA_MESSAGE_OUTPUT": "STDOUT"},
                                  stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                  encoding="utf-8", errors="replace")


class Case(pytest.Item):
    def runtest(self):
        run = self.parent.run
        verdicts = {name: verdict for verdict, name
                    in re.findall(r"\[ +(OK|FAILED|SKIPPED) +\] (\w+)$", run.stdout, re.MULTILINE)}
        # A leak, say, fails the program and no case. The last case takes the blame.
        is_blamed = run.returncode != 0 and self.name == self.parent.cases[-1] and all(
            verdicts.get(name) != "FAILED" for name in self.parent.cases)
        if is_blamed or verdicts.get(self.name, "FAILED") == "FAILED":
            pytest.fail(f"exit {run.returncode}\n{run.stdout}", pytrace=False)
        if verdicts[self.name] == "SKIPPED":
            pytest.skip("it called skip()")

    def reportinfo(self):
        return self.path, 0, self.name
