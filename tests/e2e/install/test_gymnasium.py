"""examples/gymnasium, on two releases from conda-forge: the commands of its README are run."""

import os
import re
import shutil
import subprocess

import pytest

from harness import ENVIRONMENT, ROOT, Workspace

pytestmark = [pytest.mark.slow, pytest.mark.plain_build, pytest.mark.needs("micromamba")]

OWN_ENVIRONMENT = """
import gymnasium
from gymnasium.spaces import Box, Dict, Discrete, MultiBinary, MultiDiscrete, Tuple

class Echo(gymnasium.Env):
    observation_space = action_space = Dict(
        arm=Box(-float("inf"), 3, (1, 2)), keys=MultiBinary(1),
        pair=Tuple([Discrete(2, start=-1), MultiDiscrete([3], start=[4])]))

    def reset(self, seed=None, options=None):
        return self.action_space.sample(), {}

    def step(self, action):
        assert action in self.action_space
        return action, 0, False, False, {}

gymnasium.register("Echo-v0", Echo)
"""


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    """The folder, and what the README's commands printed in it."""
    top = tmp_path_factory.mktemp("gymnasium")
    for part in "kits/python", "examples/gymnasium":
        shutil.copytree(ROOT / part, top / part,
                        ignore=shutil.ignore_patterns("releases", ".ruletrace"))
    folder = top / "examples/gymnasium"
    [commands] = re.findall(r"```sh\n(.*?)```", (folder / "README.md").read_text(), re.S)
    ran = subprocess.run(["sh", "-ec", commands], cwd=folder, capture_output=True, text=True,
                         env={**os.environ, **ENVIRONMENT}, timeout=900)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    yield Workspace(folder), ran.stdout
    shutil.rmtree(folder / "releases")


def test_the_releases_agree_and_frozen_lake_has_its_known_answer_exactly(example):
    _, printed = example
    assert re.search(r"ok: \d+ scenarios agree", printed) and "ok: 1 passed, 0 failed" in printed


def test_a_changed_environment_is_found(example):
    work, _ = example
    [source] = work.folder.glob("releases/new/lib/python3.??/site-packages/gymnasium/envs/"
                                "classic_control/mountain_car.py")
    text = source.read_text()
    source.unlink()  # it is a hard link into the cache of packages
    source.write_text(text.replace("self.gravity = 0.0025", "self.gravity = 0.002501"))
    work.write("car.yaml", "{rule: episode, scenarios: "
                           "[{id: a, count: 4, given: {env: MountainCar-v0}, steps: 200}]}")
    [group] = work.json("diff", "old", "new", "car.yaml", "--tolerance", "1e-5", "--no-shrink",
                        "--no-odds", "--hunt", 0, "-j", 1, status=1)["groups"]
    assert (group["count"], group["example"]["parted"]["cause"]) == (4, "jump")


def test_an_environment_of_ones_own_with_every_kind_of_action(example):
    work, _ = example
    work.write("own.py", OWN_ENVIRONMENT.encode())
    [step] = work.json("play", "episode", "-e", "new", "--given", "env: 'own:Echo-v0'")["played"]
    assert step["options"] == {
        "action-arm-0-0": [-1, 0, 1, 2, 3], "action-arm-0-1": [-1, 0, 1, 2, 3],
        "action-keys-0": [0, 1], "action-pair-0": [-1, 0], "action-pair-1-0": [4, 5, 6]}
    assert step["outcome"]["observation"]["pair"][1] == [step["choices"]["action-pair-1-0"]]
