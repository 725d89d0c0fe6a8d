"""What cards do beyond their row of cards.csv."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from fighters import AILMENTS

if TYPE_CHECKING:
    from voyage import Voyage


def ram(game: "Voyage") -> None:
    game.attack(game.hero.block + 2)


def last_stand(game: "Voyage") -> None:
    if game.hero.hp * 3 <= game.hero.max_hp:
        game.attack(22)
    else:
        game.attack(7)


def broadside(game: "Voyage") -> None:
    for _ in range(game.energy):
        game.attack(8)
    game.energy = 0


def pickpocket(game: "Voyage") -> None:
    game.earn(15 if game.foe.has("dazzled") else 6)


def coup_de_grace(game: "Voyage") -> None:
    if game.foe.hp * 4 < game.foe.max_hp:
        game.foe.lose(game.foe.hp)
        game.hero.max_hp += 2


def lamprey(game: "Voyage") -> None:
    game.hero.heal(game.attack(9) // 2)


def flurry(game: "Voyage") -> None:
    for _ in range(min(game.played, 4)):
        game.attack(4)


def loaded_dice(game: "Voyage") -> None:
    first, second = game.dice.roll("dice", 1, 6), game.dice.roll("dice", 1, 6)
    game.attack(first + second)
    if first == second:
        game.energy += 2


def golden_bullet(game: "Voyage") -> None:
    spent = min(game.gold, 20)
    game.gold -= spent
    game.attack(4 + spent)


def undertow(game: "Voyage") -> None:
    game.attack(5 + 3 * sum(status in AILMENTS for status in game.foe.statuses))


def fester(game: "Voyage") -> None:
    game.afflict("rot", max(2, game.foe.has("rot")))


def fan_the_flames(game: "Voyage") -> None:
    if game.foe.has("burning"):
        game.foe.lose(game.foe.has("burning") * 3)
    game.afflict("burning", 1)


def double_planking(game: "Voyage") -> None:
    game.hero.guard(max(game.hero.block, 6))


def jettison(game: "Voyage") -> None:
    count = len(game.hand)
    game.discards += game.hand
    game.hand = []
    game.draw(count)


def salvage(game: "Voyage") -> None:
    if game.discards:
        game.hand.append(game.discards.pop(0))
        game.energy += 1


def blood_price(game: "Voyage") -> None:
    game.hero.lose(3)
    game.energy += 2


def ships_surgeon(game: "Voyage") -> None:
    for status in AILMENTS:
        if game.hero.statuses.pop(status, 0):
            game.hero.heal(3)
    game.hero.heal(2)


def mutiny(game: "Voyage") -> None:
    stolen = game.foe.statuses.pop("might", 0)
    game.hero.add("might", stolen + 1)


def parley(game: "Voyage") -> None:
    if game.intent()[0] in ("hit", "flurry"):
        game.hero.guard(10)
    else:
        game.draw(2)


def second_wind(game: "Voyage") -> None:
    if len(game.hand) <= 2:
        game.energy += 2
    game.draw(1)


EFFECTS: dict[str, Callable[["Voyage"], None]] = {
    "Ram": ram, "Last Stand": last_stand, "Broadside": broadside, "Pickpocket": pickpocket,
    "Coup de Grace": coup_de_grace, "Lamprey": lamprey, "Flurry": flurry,
    "Loaded Dice": loaded_dice, "Golden Bullet": golden_bullet, "Undertow": undertow,
    "Fester": fester, "Fan the Flames": fan_the_flames, "Double Planking": double_planking,
    "Jettison": jettison, "Salvage": salvage, "Blood Price": blood_price,
    "Ship's Surgeon": ships_surgeon, "Mutiny": mutiny, "Parley": parley,
    "Second Wind": second_wind,
}
