"""A pytest plugin that keeps `tools/test` apart from what `tools/test --all` adds.

A test that is marked neither `slow` nor `needs` is in the default run. It may not be skipped, and
it cannot start the programs that only `tools/setup test-all` installs, even where they are.
"""

import os
import shutil

import pytest

from harness import BUILD, ENVIRONMENT

EXTRA_PROGRAMS = """c++ g++ cargo rustc dotnet mcs mono java javac lua5.1 lua5.4 luajit node npm
    godot3-server chromium cmark-gfm dpkg-shlibdeps file genhtml man pkg-config
    xmllint zsh""".split()
STAND_IN = """#!/bin/sh
echo "tools/test does not install ${0##*/}, so mark this test with needs()" >&2
exit 127
"""
STAND_INS = BUILD / "not-installed"
FULL_PATHS = [(variables, variables["PATH"]) for variables in (ENVIRONMENT, os.environ)]


def is_extra(item):
    return any(mark.name in ("slow", "needs") for mark in item.iter_markers())


def pytest_configure(config):
    if not hasattr(config, "workerinput"):
        STAND_INS.mkdir(exist_ok=True)
        for program in EXTRA_PROGRAMS:
            (STAND_INS / program).write_text(STAND_IN)
            (STAND_INS / program).chmod(0o755)


def pytest_itemcollected(item):
    if "browser" in getattr(item, "fixturenames", ()):
        item.add_marker("needs")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    for variables, path in FULL_PATHS:
        variables["PATH"] = path if is_extra(item) else f"{STAND_INS}{os.pathsep}{path}"
    for program in (name for mark in item.iter_markers("needs") for name in mark.args):
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item):
    report = (yield).get_result()
    if report.skipped and not is_extra(item):
        report.outcome = "failed"
        report.longrepr = f"a test that may be skipped is marked with needs(): {report.longrepr}"
