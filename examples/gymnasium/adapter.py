"""Serves every installed Gymnasium environment as the rule `episode`."""

import json
import sys
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "kits/python"))
import ruletrace_kit  # noqa: E402

ruletrace_kit.patch_random()
numpy: Any = import_module("numpy")
gymnasium: Any = import_module("gymnasium")
spaces = gymnasium.spaces

LEVELS = 5  # of a continuous action: both ends, the middle, and halfway to each end
environments: dict[str, Any] = {}  # to make one takes as long as hundreds of steps
generators_made = 0
dice, unseen_dice = ruletrace_kit.generator(), numpy.random.default_rng(0)


def np_random(seed: int | None = None) -> tuple[Any, int | None]:
    global generators_made
    generators_made += 1
    return ruletrace_kit.generator(seed), seed


def categorical_sample(chances: Any, generator: Any) -> Any:
    """Gymnasium's own compares a float, which hides the chances from the kit."""
    return generator.choice(len(chances), p=chances) if len(chances) > 1 else 0


gymnasium.utils.seeding.np_random = np_random
import_module("gymnasium.envs.toy_text")
for module_name, module in list(sys.modules.items()):
    if module_name.startswith("gymnasium.") and "categorical_sample" in vars(module):
        setattr(module, "categorical_sample", categorical_sample)


def environment(name: str, options: dict[str, Any]) -> Any:
    """One that rolls as it is made, as for a random map, is made anew for each scenario."""
    key, before = json.dumps([name, options]), generators_made
    if key in environments:
        return environments[key]
    made = gymnasium.make(name, disable_env_checker=True, **options)
    if generators_made == before:
        environments.clear()  # a corpus plays its entries one after another
        environments[key] = made
    return made


def is_tabular(env: Any) -> bool:
    """Whether one number is all its state, as in FrozenLake, CliffWalking and Taxi."""
    game = env.unwrapped
    return (type(game).__module__.startswith("gymnasium.envs.toy_text") and hasattr(game, "P")
            and env in environments.values() and not getattr(game, "fickle_passenger", False))


def save(env: Any) -> dict[str, int]:
    """The outermost wrapper counts the steps, if there is a time limit."""
    return {"position": int(env.unwrapped.s), "elapsed": vars(env).get("_elapsed_steps", 0)}


def start(env: Any, given: ruletrace_kit.Input) -> None:
    saved = given.get("saved")
    env.unwrapped.np_random = unseen_dice if saved else dice  # loading must roll nothing
    env.reset(options=given.get("reset"))
    if saved:
        env.unwrapped.np_random, env.unwrapped.s = dice, saved["position"]
        env._elapsed_steps = saved["elapsed"] if env.spec.max_episode_steps else 0


def levels(space: Any, place: tuple[int, ...]) -> list[Any]:
    """The options for one number of an array."""
    if isinstance(space, spaces.MultiBinary):
        return [0, 1]
    if isinstance(space, spaces.MultiDiscrete):
        return [*range(space.start[place], space.start[place] + space.nvec[place])]
    low, high = float(space.low[place]), float(space.high[place])
    low = low if low > -numpy.inf else min(high - 1, -1)
    high = high if high < numpy.inf else max(low + 1, 1)
    return list(numpy.linspace(low, high, LEVELS).astype(space.dtype).tolist())


def player(play: ruletrace_kit.Play, name: str, space: Any) -> Any:
    """A function that chooses an action of the space. Each number in it is a choice of its own."""
    if isinstance(space, spaces.Discrete):
        options = range(space.start, space.start + space.n)
        return lambda: play.choose(name, options)
    if isinstance(space, spaces.Dict):
        named = {key: player(play, f"{name}-{key}", part) for key, part in space.items()}
        return lambda: {key: choose() for key, choose in named.items()}
    if isinstance(space, spaces.Tuple):
        parts = [player(play, f"{name}-{i}", part) for i, part in enumerate(space)]
        return lambda: tuple(choose() for choose in parts)
    if not isinstance(space, (spaces.Box, spaces.MultiBinary, spaces.MultiDiscrete)):
        raise TypeError(f"the adapter has no choices for the action space {space}")
    numbers = [("-".join([name, *map(str, place)]), levels(space, place))
               for place in numpy.ndindex(space.shape)]
    return lambda: numpy.array([play.choose(*number) for number in numbers],
                               space.dtype).reshape(space.shape)


def episode(given: ruletrace_kit.Input, play: ruletrace_kit.Play) -> Iterator[dict[str, Any]]:
    env = environment(given["env"], given.get("options", {}))
    start(env, given)
    if is_tabular(env):
        play.state(lambda: {**given, "saved": save(env)})
    choose = player(play, "action", env.action_space)
    for _ in play.steps:
        seen, reward, terminated, truncated, _ = env.step(choose())
        yield {"observation": seen.tolist() if isinstance(seen, numpy.ndarray) else seen,
               "reward": float(reward), "terminated": bool(terminated),
               "truncated": bool(truncated)}
        if terminated or truncated:
            return


ruletrace_kit.serve("gymnasium", {"episode": episode}, version=gymnasium.__version__)
