"""Those who fight, and their statuses."""

from dataclasses import dataclass, field

AILMENTS = ("bleeding", "brittle", "burning", "dazzled", "exposed", "rot", "weary")
FADING = ("brittle", "dazzled", "exposed", "hidden", "mending", "rot", "weary")


@dataclass
class Fighter:
    name: str
    hp: int
    max_hp: int
    block: int = 0
    statuses: dict[str, int] = field(default_factory=dict)

    def has(self, status: str) -> int:
        return self.statuses.get(status, 0)

    def add(self, status: str, stacks: int) -> None:
        if stacks > 0 and status in AILMENTS and self.has("warded"):
            status, stacks = "warded", -1
        self.statuses[status] = self.has(status) + stacks
        if self.statuses[status] <= 0:
            del self.statuses[status]

    def heal(self, amount: int) -> None:
        if self.has("bleeding"):
            amount //= 2
        self.hp = min(self.max_hp, self.hp + amount)

    def lose(self, amount: int) -> None:
        self.hp = max(0, self.hp - amount)

    def guard(self, amount: int) -> None:
        amount += self.has("poise")
        if self.has("brittle"):
            amount = amount * 2 // 3
        self.block += amount

    def strike(self, other: "Fighter", damage: int) -> int:
        """Returns the damage that got through."""
        damage += self.has("might")
        if self.has("weary"):
            damage = damage * 3 // 4
        if other.has("exposed"):
            damage = damage * 3 // 2
        if other.has("hidden"):
            damage = min(damage, 1)
        blocked = min(other.block, damage)
        other.block -= blocked
        other.lose(damage - blocked)
        if damage > blocked and other.has("plated"):
            other.add("plated", -1)
        if damage > blocked and other.has("frenzy"):
            other.add("might", other.has("frenzy"))
        self.lose(other.has("spines") + self.has("bleeding"))
        return damage - blocked

    def begin_turn(self) -> None:
        self.block = self.has("plated")
        self.lose(self.has("rot"))
        if self.has("burning"):
            self.lose(self.has("burning") + 1)
            self.add("burning", -2)
        if self.hp > 0:
            self.heal(self.has("mending"))

    def end_turn(self) -> None:
        for status in FADING:
            self.add(status, -1)
