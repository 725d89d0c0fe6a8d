"""Fetch the key, and open the door. The hero turns back only at a dead end.

In the new variant, the treasure behind the door is 150 gold, and not 100.
"""

from collections.abc import Hashable

from game import Game, Outcome, Play

PLAN = """\
#############################
# #     #       #K    #     #
# # ### ##### # ##### # # ###
#   # # #     # #     # #   #
##### # # ##### # # ### ### #
#     # #     # #         # #
### # # ##### # ########### #
#   #   #   # #           # #
# ##### # # # ##### # ### # #
# #     # # # #   #     #   #
# # ### # # # # # # ### ### #
# # #     # # # # # #D#   # #
# # # # ### # # # # # ### # #
# # # # #   #   # #   #   # #
# # ### # ####### ### # ### #
#       #         #   #     #
#############################
""".splitlines()
WAYS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
BACK = {"north": "south", "east": "west", "south": "north", "west": "east"}


class Maze(Game):
    FEWEST = 91
    GAMES, STEPS = 25, 500
    HOLDS = "gold <= 100"
    SAVES = True

    def set_up(self, play: Play) -> None:
        self.x, self.y, self.came_from, self.has_key, self.turn = 0, 0, "north", False, 0

    def look(self, dx: int, dy: int) -> str:
        return PLAN[2 * self.y + 1 + dy][2 * self.x + 1 + dx]

    def step(self, play: Play, is_new: bool) -> Outcome:
        ways = [way for way in WAYS if way != self.came_from and self.look(*WAYS[way]) != "#"]
        way = play.choose("go", ways or [self.came_from])
        self.x, self.y, self.came_from = self.x + WAYS[way][0], self.y + WAYS[way][1], BACK[way]
        self.turn += 1
        self.has_key |= self.look(0, 0) == "K"
        self.is_over = self.has_key and self.look(0, 0) == "D"
        return {"turn": self.turn, "x": self.x, "y": self.y, "key": self.has_key,
                "gold": self.is_over * (150 if is_new else 100)}

    def essence(self, seat: int) -> Hashable:
        return self.x, self.y, self.came_from, self.has_key
