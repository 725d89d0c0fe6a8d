"""A paddle, a ball and a wall of bricks, with a step for each frame.

In the new variant, a brick of the top row scores 10, and not 7.
"""

from collections.abc import Hashable

from game import Game, Outcome, Play

WIDTH, HEIGHT, BRICK_WIDTH, PADDLE_REACH, LIVES = 14, 18, 2, 2, 9
SCORES = (7, 5, 3, 1, 1)  # of the rows, from the top
KEYS = {"left": -1, "stay": 0, "right": 1}


class Breakout(Game):
    FEWEST = 102
    GAMES, STEPS = 8, 500
    HOLDS = "step = 0 or score - before.score <= 7"
    SAVES = False

    def set_up(self, play: Play) -> None:
        self.bricks = [[True] * (WIDTH // BRICK_WIDTH) for _ in SCORES]
        self.paddle, self.score, self.lives = WIDTH // 2, 0, LIVES
        self.serve(play)

    def serve(self, play: Play) -> None:
        self.x, self.y = self.paddle, HEIGHT - 2
        self.dx, self.dy = (-1 if play.chance("serve left", 1, 2) else 1), -1

    def step(self, play: Play, is_new: bool) -> Outcome:
        self.paddle += KEYS[play.choose("key", KEYS)]
        self.paddle = min(max(self.paddle, PADDLE_REACH), WIDTH - 1 - PADDLE_REACH)
        if not 0 <= self.x + self.dx < WIDTH:
            self.dx = -self.dx
        self.x += self.dx
        row, column = self.y + self.dy, self.x // BRICK_WIDTH
        if row < len(SCORES) and self.bricks[row][column]:
            self.bricks[row][column] = False
            self.score += 10 if is_new and row == 0 else SCORES[row]
            self.dy = -self.dy
        elif row == 0:
            self.dy = 1
        elif row < HEIGHT - 1:
            self.y = row
        elif abs(self.x - self.paddle) <= PADDLE_REACH:
            self.dy = -1
            if self.x != self.paddle:
                self.dx = 1 if self.x > self.paddle else -1
        else:
            self.lives -= 1
            self.serve(play)
        self.is_over = self.lives == 0
        return {"ball": [self.x, self.y], "paddle": self.paddle, "score": self.score,
                "lives": self.lives}

    def essence(self, seat: int) -> Hashable:
        """The lives outlast the shortest game."""
        return self.x, self.y, self.dx, self.dy, self.paddle, repr(self.bricks)
