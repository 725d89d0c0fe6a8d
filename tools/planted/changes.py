"""Changes to plant in the engines of examples/. Each shows only deep in a game."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Change:
    engine: str
    name: str
    file: str
    old: str
    new: str
    fewest_steps: int  # in which the corpus can show it
    cause: tuple[str, ...]  # patterns for the clauses that a right condition has


ITEMS, ABILITIES, CONDITIONS = (f"@pkmn/sim/build/cjs/data/{name}.js"
                                for name in ("items", "abilities", "conditions"))
CHESS = "chess.js/dist/cjs/chess.js"
LEFTOVERS = """onResidualSubOrder: 4,
        onResidual(pokemon) {
            this.heal(pokemon.baseMaxhp / 16);
        },
        num: 234,"""
SITRUS = """this.heal(pokemon.baseMaxhp / 4);
        },
        num: 158,"""
TOXIC = "1) * this.effectState.stage);"
BURN = """onResidualOrder: 10,
        onResidual(pokemon) {
            this.damage(pokemon.baseMaxhp / 16);"""
CAPTURE = "else if (move.flags & (BITS.CAPTURE | BITS.EP_CAPTURE)) {"
ROOK_MOVES = "if (move.from === ROOKS[us][i].square &&"

CHANGES = [
    Change("pokemon", "Leftovers heal more when burned", ITEMS, LEFTOVERS,
           LEFTOVERS.replace("/ 16", "/ (pokemon.status === 'brn' ? 15 : 16)"),
           1, ('status = "brn"', 'item = "leftovers"')),
    Change("pokemon", "Sitrus Berry heals less in sand", ITEMS, SITRUS,
           SITRUS.replace("/ 4", "/ (this.field.isWeather('sandstorm') ? 5 : 4)"),
           1, ('weather = "sandstorm"', 'item = "sitrusberry"')),
    Change("pokemon", "Guts halves the damage of a burn", CONDITIONS, BURN,
           BURN.replace("/ 16", "/ (pokemon.ability === 'guts' ? 32 : 16)"),
           1, ('status = "brn"', 'ability = "guts"')),
    Change("pokemon", "Toxic stops growing at its third turn", CONDITIONS, TOXIC,
           "1) * Math.min(this.effectState.stage, 3));", 4, ('status = "tox"',)),
    Change("pokemon", "Regenerator cures a status", ABILITIES,
           "pokemon.heal(pokemon.baseMaxhp / 3);",
           "pokemon.heal(pokemon.baseMaxhp / 3); pokemon.clearStatus();",
           2, ('ability = "regenerator"', 'status != ""|status in')),
    Change("pokemon", "Life Orb costs Charizard nothing", ITEMS,
           "this.damage(source.baseMaxhp / 10, source, source, this.dex.items.get('lifeorb'));",
           "if (source.species.id !== 'charizard') "
           "this.damage(source.baseMaxhp / 10, source, source, this.dex.items.get('lifeorb'));",
           1, ('item = "lifeorb"', 'species = "charizard"')),
    Change("chess", "En passant leaves the pawn", CHESS,
           "if (move.flags & BITS.EP_CAPTURE) {\n            if (this._turn === BLACK) {",
           "if (false) {\n            if (this._turn === BLACK) {",
           2, ("en-passant = true",)),
    Change("chess", "A king's capture does not reset the clock", CHESS, CAPTURE,
           CAPTURE.replace("if (", "if (move.piece !== KING && "),
           3, ('piece = "king"', "captured (!= null|in)")),
    Change("chess", "A promotion does not reset the clock", CHESS,
           "if (move.piece === PAWN) {\n            this._halfMoves = 0;",
           "if (move.piece === PAWN && !move.promotion) {\n            this._halfMoves = 0;",
           1, ("promotion (!= null|in)",)),
    Change("chess", "Castling keeps the other right", CHESS,
           "this._castling[us] = 0;\n        }",
           "this._castling[us] &= move.flags & BITS.KSIDE_CASTLE ? BITS.QSIDE_CASTLE : 0;\n}",
           1, ('move = "O-O"|castled = true',)),
    Change("chess", "A rook's capture keeps its right to castle", CHESS, ROOK_MOVES,
           ROOK_MOVES + " !move.captured &&", 1, ('piece = "rook"', "captured")),
    Change("chess", "One may castle out of check", CHESS,
           "!this._board[castlingTo] &&\n                        "
           "!this._attacked(them, this._kings[us]) &&", "!this._board[castlingTo] &&",
           2, ("(before.check|prior.check.) = true",)),
]
