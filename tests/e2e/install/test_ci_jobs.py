"""The copyable CI jobs. Their own shell steps run here, against local git repositories.

What the services do around those steps (conditions, caches, uploads) is not run.
"""

import json
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
import yaml

from games import PIP_INSTALL, Game
from harness import ENVIRONMENT, PROGRAM, ROOT

pytestmark = [pytest.mark.slow, pytest.mark.plain_build]

FILES = {name: (ROOT / "tools" / name).read_text()
         for name in ("ci/github.yml", "ci/gitlab.yml", "cluster/github-matrix.yml")}


class Service:
    """Runs the scripts of a job in a checkout, as the service would for a request to merge."""

    def __init__(self, folder):
        self.temp = folder / "temp dir"
        self.temp.mkdir()
        self.game = Game(folder / "my game", language=None)
        self.reports = self.game.folder / "ruletrace-report"

    def adopt(self, language="python"):
        self.game.run("init", "--lang", language)
        return self.game

    def branch(self):
        """Commits the base, and starts the request."""
        self.fork_point = self.game.commit()
        self.game.git("checkout", "-q", "-b", "request")

    def merge(self):
        """Commits the request, and checks it out merged into its base."""
        self.game.commit()
        self.game.git("checkout", "-q", "--detach", "main")
        self.game.git("merge", "-q", "--no-ff", "--no-edit", "request")

    def shell(self, script, variables):
        return subprocess.run(["bash", "-e", "-c", script], cwd=self.game.folder, text=True,
                              env={**ENVIRONMENT, **self.game.env, "TMPDIR": str(self.temp),
                                   **variables},
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)

    def failures(self, job):
        assert (self.reports / f"{job}.html").read_text().lower().startswith("<!doctype html>")
        return len(ElementTree.parse(self.reports / f"{job}.xml").findall(".//failure"))


class GitHub(Service):
    workflow = yaml.safe_load(FILES["ci/github.yml"])

    def steps(self, *names, **variables):
        script = "\n".join(step["run"] for step in self.workflow["jobs"]["rules"]["steps"]
                           if step.get("name", "").startswith(names))
        return self.shell(script, {
            "GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(self.temp / "summary"),
            "GITHUB_PATH": str(self.temp / "path"), "GITHUB_OUTPUT": str(self.temp / "output"),
            "RUNNER_TEMP": str(self.temp), **self.workflow["env"], **variables})

    def install(self, **variables):
        shutil.rmtree(self.temp / "ruletrace-source", ignore_errors=True)
        (self.temp / "path").write_text("")
        return self.steps("Fetch", "Install", **variables)

    def check(self):
        return self.steps("Check")

    def diff(self, intended=False, by_odds=False):
        return self.steps("Compare", GITHUB_SHA=self.game.git("rev-parse", "HEAD"),
                          INTENDED=str(intended).lower(), BY_ODDS="true" * by_odds)

    def summary(self, job):
        return (self.temp / "summary").read_text()


class GitLab(Service):
    jobs = yaml.safe_load(FILES["ci/gitlab.yml"])

    def script(self, lines, **variables):
        return self.shell("\n".join(lines), {**self.jobs[".ruletrace"]["variables"], **variables})

    def install(self, **variables):
        note_path = 'echo "${PATH%%:*}" >"$TMPDIR/path"'
        return self.script([*self.jobs[".ruletrace"]["before_script"], note_path], **variables)

    def check(self):
        return self.script(self.jobs["ruletrace-check"]["script"])

    def diff(self, intended=False, by_odds=False, merged=True):
        job = self.jobs["ruletrace-diff"]
        target = self.game.git("rev-parse", "main") if merged else ""
        return self.script(job["script"], CI_MERGE_REQUEST_DIFF_BASE_SHA=self.fork_point,
                           CI_MERGE_REQUEST_TARGET_BRANCH_SHA=target,
                           **(job["rules"][0]["variables"] if intended else {}),
                           **(job["rules"][1]["variables"] if by_odds else {}))

    def summary(self, job):
        return (self.reports / f"{job}.md").read_text()


@pytest.fixture(params=[GitHub, GitLab])
def ci(request, tmp_path):
    return request.param(tmp_path)


@pytest.fixture
def github(tmp_path):
    """For what the jobs leave to ruletrace, which is the same in both."""
    return GitHub(tmp_path)


def request(ci, file, old, new):
    ci.branch()
    ci.game.edit(file, old, new)
    ci.merge()


def expect(result, status):
    assert result.returncode == status, result.stdout
    return result.stdout


def expect_other_die(result):
    assert "damage: 1..6 -> 1..8" in expect(result, 1)


@pytest.mark.needs("love")
def test_the_love_starter_is_gated(github):
    github.adopt("love")
    request(github, "duel.lua", "1, 6)", "1, 8)")
    expect(github.check(), 1)
    expect_other_die(github.diff())
    expect(github.diff(intended=True), 0)


def test_installing_from_a_git_url_and_then_from_the_cache(tmp_path):
    source = Game(tmp_path / "ruletrace", language=None)
    shutil.copytree(ROOT, source.folder, dirs_exist_ok=True, ignore=lambda folder, names: [
        name for name in names
        if name in (".git", "node_modules") or folder == str(ROOT) and name.startswith("build")])
    source.commit()
    source.git("tag", "v1")
    source.git("rm", "-q", "CMakeLists.txt")  # so that only the tag can be built
    source.commit()
    url = {"RULETRACE_REPOSITORY": source.folder.as_uri()}

    cache = None
    for service, cached in [(GitHub, "temp dir/ruletrace"),
                            (GitLab, "my game/.ruletrace/installed")]:
        folder = tmp_path / service.__name__
        folder.mkdir()
        ci = service(folder)
        ci.adopt()
        if cache:
            shutil.copytree(cache, folder / cached)
        log = expect(ci.install(**url, RULETRACE_REF="v1", CMAKE_BUILD_TYPE="None"), 0)
        assert ("Building" in log) == (not cache)
        cache = folder / cached
        program = shutil.which("ruletrace", path=(ci.temp / "path").read_text().strip())
        assert program == str(cache / "bin/ruletrace") != str(PROGRAM)
        assert expect(ci.shell('"$IT" check', {"IT": program}), 0).count("ok: 6") == 1
    assert "CMakeLists.txt" in expect(ci.install(**url), 1)  # another commit is built anew


def test_an_unset_url_is_named(ci):
    result = ci.install()
    assert result.returncode != 0
    assert "RULETRACE_REPOSITORY: set this to a git URL" in result.stdout


def test_a_fork_gets_all_that_the_jobs_need():
    assert [name for name, text in FILES.items() if "vars." in text or "secrets." in text] == []


def test_the_shards_install_ruletrace_as_the_main_job_does():
    def installing(job):
        return [step.get("run") or step["with"] for step in job["steps"]
                if step.get("name", "").endswith(" ruletrace") or "cache" in step.get("uses", "")]
    wanted = installing(GitHub.workflow["jobs"]["rules"])
    jobs = yaml.safe_load(FILES["cluster/github-matrix.yml"])["jobs"]
    assert len(wanted) == 3 and [installing(job) for job in jobs.values()] == [wanted] * 2


def test_a_change_that_keeps_behaviour_passes(ci):
    ci.adopt()
    request(ci, "engine.py", "hp == 0", "not hp")
    expect(ci.check(), 0)
    expect(ci.diff(), 0)
    assert (ci.failures("check"), ci.failures("diff")) == (0, 0)
    assert "6 passed" in ci.summary("check") and "500" in ci.summary("diff")


def test_a_broken_rule_fails_the_check(ci):
    ci.adopt()
    request(ci, "engine.py", '"wait"]', '"wait", "dance"]')
    log = expect(ci.check(), 1)
    assert ci.failures("check") == 1
    assert "unknown-move" in ci.summary("check").replace("\\", "")
    assert ("::error file=golden/duel.yaml,line=" in log) == isinstance(ci, GitHub)


@pytest.mark.parametrize("intended, status", [(False, 1), (True, 0)])
def test_a_change_that_no_case_sees_needs_the_label(ci, intended, status):
    ci.adopt()
    request(ci, "engine.py", 'given.get("hp", 10)', 'min(20, given.get("hp", 10))')
    expect(ci.check(), 0)
    assert f"ruletrace diff git:{ci.fork_point} " in expect(ci.diff(intended), status)
    assert ci.failures("diff") > 0
    assert "hp" in ci.summary("diff")


def test_a_renamed_roll_passes_with_its_label(ci):
    ci.adopt().write("corpus/duel.yaml", "{rule: duel, scenarios: [{id: e, count: 9, steps: 2}]}")
    request(ci, "engine.py", '"damage"', '"harm"')
    assert "--by-odds" in expect(ci.diff(), 1)
    assert "compared the odds" in expect(ci.diff(by_odds=True), 0)


def test_the_label_does_not_excuse_an_engine_that_cannot_start(ci):
    ci.adopt()
    request(ci, "engine.py", "def duel", "fed duel")
    assert "SyntaxError" in expect(ci.diff(intended=True), 2)


def test_the_request_that_adopts_ruletrace_has_nothing_to_compare_with(ci):
    ci.branch()
    ci.adopt()
    ci.merge()
    assert "nothing to compare with" in expect(ci.diff(), 0)


def test_a_base_that_was_not_fetched_is_no_pass(ci):
    ci.adopt()
    ci.game.commit()
    ci.fork_point = "1" * 40
    expect(ci.diff() if isinstance(ci, GitHub) else ci.diff(merged=False), 128)


def test_a_project_file_that_ends_in_yml(ci):
    ci.adopt().tool("mv", "ruletrace.yaml", "ruletrace.yml")
    request(ci, "engine.py", "1, 6", "1, 8")
    expect_other_die(ci.diff())


def test_what_the_base_branch_did_meanwhile_is_not_the_requests(ci):
    game = ci.adopt()
    ci.branch()
    game.git("checkout", "-q", "main")
    game.edit("engine.py", "1, 6", "1, 8")
    game.commit()
    game.git("checkout", "-q", "request")
    game.write("README", "No rule changes.")
    ci.merge()
    expect(ci.diff(), 0)
    if isinstance(ci, GitLab):  # which by default checks out the request as it is
        game.git("checkout", "-q", "request")
        expect(ci.diff(merged=False), 0)


def test_a_c_engine(github):
    github.adopt("c")
    github.game.env["CFLAGS"] = "-O0"
    request(github, "engine.c", "1, 6", "1, 8")
    expect_other_die(github.diff())


@pytest.mark.needs("godot3-server")
def test_a_godot_game(github):
    github.adopt("gdscript").edit("corpus/duel.yaml", "count: 400", "count: 10")
    request(github, "arena.gd", "1, 6", "1, 8")
    assert "duel/sure-hit" in expect(github.check(), 1)
    expect_other_die(github.diff())


def test_a_game_that_pip_installed(github):
    game = github.adopt()
    request(github, game.make_package("src"), "6", "8")
    game.activate_venv()
    game.tool(*PIP_INSTALL, "-e", ".")
    expect_other_die(github.diff())


def test_each_side_has_its_own_node_modules(github):
    game = github.adopt("node")
    game.env.update(npm_config_offline="true", npm_config_cache=str(github.temp / "npm"))
    game.write("package.json", json.dumps({"name": "game", "workspaces": ["packages/dice"]}))
    game.write("packages/dice/package.json", json.dumps({"name": "dice", "version": "1.0.0"}))
    game.write("packages/dice/index.js", "exports.sides = 6;")
    game.edit("engine.cjs", "1, 6", '1, require("dice").sides')
    game.tool("npm", "install")
    request(github, "packages/dice/index.js", "6", "8")
    expect_other_die(github.diff())


def test_each_side_has_its_own_submodule(github, tmp_path):
    library = Game(tmp_path / "library", language=None)
    library.write("dice.py", "SIDES = 6\n")
    library.commit()
    game = github.adopt()
    game.git("submodule", "add", "-q", str(library.folder), "lib")
    dice = game.import_sides("lib.dice", "lib/dice.py")
    github.branch()
    game.edit(dice, "6", "8")
    game.git("-C", "lib", "commit", "-qam", "A bigger die")
    github.merge()
    expect_other_die(github.diff())
