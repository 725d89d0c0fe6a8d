"""usage: alone.py ENVIRONMENT FRAMES. Plays at random, as a program with no ruletrace would."""

import random
import sys
from importlib import import_module

gymnasium, numpy = import_module("gymnasium"), import_module("numpy")
frames = int(sys.argv[2])
env = gymnasium.make(sys.argv[1], max_episode_steps=frames, disable_env_checker=True)
space = env.action_space
actions = [*range(space.n)] if hasattr(space, "n") else [*numpy.linspace(space.low, space.high, 5)]
random.seed(0)
env.reset(seed=0)
for _ in range(frames):  # `action_space.sample` would take longer than some steps do
    env.step(random.choice(actions))
