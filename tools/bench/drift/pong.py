"""Pong with floats, at 60 frames a second. Each argument turns on one change."""

import math
import struct
import sys
from collections.abc import Iterator

from ruletrace_kit import Input, Outcome, Play, serve

CHANGES = set(sys.argv[1:])
WIDTH, HEIGHT, REACH, PADDLE_SPEED, BALL_SPEED = 640, 480, 40, 260, 400
SPIN = 300.02 if "spin" in CHANGES else 300


def stored(x: float) -> float:
    return float(struct.unpack("f", struct.pack("f", x))[0]) if "single" in CHANGES else x


def moved(x: float, speed: float) -> float:
    if "halves" in CHANGES:
        return stored(stored(x + speed / 120) + speed / 120)
    return stored(x + speed / 60)


def serve_ball(play: Play) -> dict[str, float]:
    angle = play.roll("angle", -600, 600) / 1000 + play.roll("side", 0, 1) * math.pi
    return {"x": WIDTH / 2, "y": HEIGHT / 2, "vx": stored(BALL_SPEED * math.cos(angle)),
            "vy": stored(BALL_SPEED * math.sin(angle))}


def pong(given: Input, play: Play) -> Iterator[Outcome]:
    ball, paddles, score = serve_ball(play), [HEIGHT / 2, HEIGHT / 2], [0, 0]
    for _ in play.steps:
        ball["x"], ball["y"] = moved(ball["x"], ball["vx"]), moved(ball["y"], ball["vy"])
        if not 0 <= ball["y"] <= HEIGHT:
            ball["y"] = stored(-ball["y"] if ball["y"] < 0 else 2 * HEIGHT - ball["y"])
            ball["vy"] = stored(-ball["vy"] * (0.9999 if "wall" in CHANGES else 1))
        for side, y in enumerate(paddles):
            pull = (ball["y"] - y) * given["skill"]
            paddles[side] = moved(y, max(-PADDLE_SPEED, min(PADDLE_SPEED, pull)))
        if not 0 <= ball["x"] <= WIDTH:
            side = int(ball["x"] > 0)
            offset = (ball["y"] - paddles[side]) / REACH
            if abs(offset) > 1:
                score[1 - side] += 1
                ball = serve_ball(play)
            else:
                ball["x"] = stored(2 * WIDTH - ball["x"] if side else -ball["x"])
                ball["vx"] = -ball["vx"]
                ball["vy"] = stored(ball["vy"] / 2 + offset * SPIN)
        yield {"ball": ball, "paddles": paddles, "score": score}


serve("pong", {"pong": pong})
