"""`rebuild: true` runs the project's build in the work tree, so that no stale engine passes."""

from kits import python_engine


def project(work, x, build="echo built >>log && cp source.py game.py", rebuild="rebuild: true"):
    command = python_engine(work, "source", f"return {{'x': {x}}}").replace("source", "game")
    work.write("cases/a.yaml", "{rule: r, cases: [{id: a, expect: {x: 1}}]}")
    work.write("ruletrace.yaml", f"""
        engines: {{one: {command}, two: {command}}}
        golden: cases
        build: {build}
        {rebuild}
    """)


def test_the_build_runs_once_for_each_command(work):
    for x, status in (1, 0), (2, 1):
        project(work, x)
        work.run("check", "-j", 2, status=status, cwd=work.folder / "cases")
        assert (work.folder / "log").read_text() == "built\n" * x


def test_a_build_that_fails_stops_the_command(work):
    project(work, 1)
    work.run("check")
    project(work, 1, build="echo no compiler && exit 3")
    said = work.refused("check")
    assert "the work tree: its build exited with status 3" in said and "no compiler" in said


def test_nothing_is_built_for_an_engine_that_is_not_the_projects(work):
    project(work, 1, build="exit 3")
    work.run("check", "-e", python_engine(work, "other", "return {'x': 1}"))


def test_the_key_for_windows_counts_only_there(work):
    project(work, 1)
    work.run("check")
    project(work, 1, build="exit 3", rebuild="windows: {rebuild: true}")
    work.run("check")


def test_it_needs_a_build(work):
    work.write("ruletrace.yaml", "engines: {one: x}\nrebuild: true\n")
    assert 'ruletrace.yaml:2:10: rebuild needs a "build"' in work.refused("check")
