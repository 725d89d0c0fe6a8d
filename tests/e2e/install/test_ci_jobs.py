"""The copyable CI jobs. Their own shell steps run here, against local git repositories.

What the services do around those steps (checking out, conditions, uploads) is not run.
"""

import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
import yaml

from harness import ENVIRONMENT, PROGRAM, ROOT, Workspace

pytestmark = [pytest.mark.slow, pytest.mark.plain_build]

GITHUB = (ROOT / "tools/ci/github.yml").read_text()
GITLAB = (ROOT / "tools/ci/gitlab.yml").read_text()
ENGINE = "python3 engine.py"


def git(folder, *arguments):
    return subprocess.check_output(
        ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", *arguments],
        cwd=folder, env=ENVIRONMENT, text=True).strip()


def commit(folder):
    git(folder, "init", "-q", "-b", "main")
    git(folder, "add", ".")
    git(folder, "commit", "-q", "--allow-empty", "-m", "A change")
    return git(folder, "rev-parse", "HEAD")


class Service:
    """Runs the scripts of a job in a checkout, as the service would for a request to merge."""

    def __init__(self, folder):
        self.temp = folder / "temp dir"
        self.game = Workspace(folder / "my game")
        self.temp.mkdir()
        self.game.folder.mkdir()
        self.reports = self.game.folder / "ruletrace-report"

    def shell(self, script, variables):
        return subprocess.run(["bash", "-e", "-c", script], cwd=self.game.folder, text=True,
                              env={**ENVIRONMENT, "ENGINE": ENGINE, **variables},
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)

    def failures(self, job):
        assert (self.reports / f"{job}.html").read_text().lower().startswith("<!doctype html>")
        return len(ElementTree.parse(self.reports / f"{job}.xml").findall(".//failure"))


class GitHub(Service):
    def step(self, name, expressions, **variables):
        [step] = [step for step in yaml.safe_load(GITHUB)["jobs"]["rules"]["steps"]
                  if step.get("name", "").startswith(name)]
        own = {key: expressions[re.fullmatch(r"\$\{\{ (.*) \}\}", value)[1]]
               for key, value in step.get("env", {}).items()}
        return self.shell(step["run"], {
            "GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(self.temp / "summary"),
            "GITHUB_PATH": str(self.temp / "path"), "RUNNER_TEMP": str(self.temp),
            **own, **variables})

    def install(self, url, ref="", **variables):
        expressions = {"vars.RULETRACE_REPOSITORY": url, "vars.RULETRACE_REF": ref}
        return self.step("Install", expressions, **variables)

    def check(self):
        return self.step("Check", {})

    def diff(self, base, intended=False):
        return self.step("Compare", {
            "github.event.pull_request.base.sha": base,
            "contains(github.event.pull_request.labels.*.name, 'rules-change')":
                str(intended).lower()})

    def summary(self, job):
        return (self.temp / "summary").read_text()


class GitLab(Service):
    jobs = yaml.safe_load(GITLAB)

    def script(self, lines, **variables):
        return self.shell("\n".join(lines), {"TMPDIR": str(self.temp), **variables})

    def install(self, url, ref="", **variables):
        note_path = 'echo "${PATH%%:*}" >"$TMPDIR/path"'
        return self.script([*self.jobs[".ruletrace"]["before_script"], note_path],
                           RULETRACE_REPOSITORY=url, RULETRACE_REF=ref, **variables)

    def check(self):
        return self.script(self.jobs["ruletrace-check"]["script"])

    def diff(self, base, intended=False):
        job = self.jobs["ruletrace-diff"]
        return self.script(job["script"], CI_MERGE_REQUEST_DIFF_BASE_SHA=base,
                           **(job["rules"][0]["variables"] if intended else {}))

    def summary(self, job):
        return (self.reports / f"{job}.md").read_text()


@pytest.fixture(params=[GitHub, GitLab])
def ci(request, tmp_path):
    return request.param(tmp_path)


@pytest.fixture
def base(ci):
    ci.game.run("init", "--lang", "python")
    return commit(ci.game.folder)


def change(ci, old, new):
    engine = ci.game.folder / "engine.py"
    assert old in engine.read_text()
    engine.write_text(engine.read_text().replace(old, new))
    commit(ci.game.folder)


def expect(result, status):
    assert result.returncode == status, result.stdout
    return result.stdout


@pytest.mark.parametrize("language", ["c", "python", "node"])
def test_a_template_has_the_same_job_with_its_own_engine(language):
    template = ROOT / "kits" / language / "starter"
    [command] = yaml.safe_load((template / "ruletrace.yaml").read_text())["engines"].values()
    assert ((template / ".github/workflows/ruletrace.yml").read_text()
            == re.sub(r"(?m)^  ENGINE: .*", f"  ENGINE: {command}", GITHUB))


def test_installing_from_a_git_url(ci, base, tmp_path):
    source = tmp_path / "ruletrace"
    shutil.copytree(ROOT, source, ignore=lambda folder, names: [
        name for name in names
        if name in (".git", "node_modules") or folder == str(ROOT) and name.startswith("build")])
    commit(source)
    git(source, "tag", "v1")
    git(source, "rm", "-q", "CMakeLists.txt")  # so that only the tag can be built
    commit(source)

    expect(ci.install(source.as_uri(), "v1", CMAKE_BUILD_TYPE="None"), 0)  # unoptimised is quicker
    program = shutil.which("ruletrace", path=(ci.temp / "path").read_text().strip())
    assert program != str(PROGRAM)
    assert expect(ci.shell('"$RULETRACE" check', {"RULETRACE": program}), 0).startswith("ok: 5")


def test_an_unset_url_is_named(ci):
    result = ci.install("")
    assert result.returncode != 0
    assert "RULETRACE_REPOSITORY: set this CI variable to a git URL" in result.stdout


def test_a_change_that_keeps_behaviour_passes(ci, base):
    change(ci, "hp == 0", "not hp")
    expect(ci.check(), 0)
    expect(ci.diff(base), 0)
    assert (ci.failures("check"), ci.failures("diff")) == (0, 0)
    assert "5 passed" in ci.summary("check") and "500" in ci.summary("diff")


def test_a_broken_rule_fails_the_check(ci, base):
    change(ci, "no such move", "what")
    log = expect(ci.check(), 1)
    assert ci.failures("check") == 1
    assert "unknown-move" in ci.summary("check").replace("\\", "")
    assert ("::error file=golden/duel.yaml,line=" in log) == isinstance(ci, GitHub)


@pytest.mark.parametrize("intended, status", [(False, 1), (True, 0)])
def test_a_change_that_no_case_sees_needs_the_label(ci, base, intended, status):
    change(ci, 'given.get("hp", 10)', 'min(20, given.get("hp", 10))')
    expect(ci.check(), 0)
    expect(ci.diff(base, intended), status)
    assert ci.failures("diff") > 0
    assert "hp" in ci.summary("diff")


def test_the_label_does_not_excuse_an_engine_that_cannot_start(ci, base):
    change(ci, "def duel", "fed duel")
    assert "SyntaxError" in expect(ci.diff(base, intended=True), 2)


def test_the_request_that_adopts_ruletrace_has_nothing_to_compare_with(ci):
    before = commit(ci.game.folder)
    ci.game.run("init", "--lang", "python")
    commit(ci.game.folder)
    assert "nothing to compare with" in expect(ci.diff(before), 0)
