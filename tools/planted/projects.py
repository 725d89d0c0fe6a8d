"""Makes each game into a git repository with a ruletrace project."""

import json
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Game:
    """The patterns keep edits away from what is no rule, or what the adapter never calls."""
    name: str
    sources: tuple[str, ...] = ()  # of an example; a game in games/ lists its own
    scopes: str = ""  # the entries and functions to edit
    rows: str = ""  # the lines to edit outside functions
    never: str = r"^enum|^from|^import"

    def is_rule(self, scope: str, line: str, is_row: bool) -> bool:
        return bool(re.match(self.scopes, scope) and (not is_row or re.match(self.rows, line))
                    and not re.search(self.never, line))


GAMES = {game.name: game for game in [
    Game("pokemon",
         tuple(f"vendor/@pkmn/sim/build/cjs/data/{name}.js"
               for name in ("items", "abilities", "moves")),
         rows=r" {8}(basePower|accuracy|priority|critRatio|drain|recoil|heal|multihit):"
              r"| {12,}(chance|duration|atk|def|spa|spd|spe):",
         never=r"this\.(add|addMove|debug|hint|attrLastMove)\("),
    Game("chess", ("vendor/chess.js/dist/cjs/chess.js",),
         scopes=r"(const (PAWN_OFFSETS|PIECE_OFFSETS|PIECE_MASKS|RANK_\d)|[bwnrqk]: \["
                r"|function (getDisambiguator|addMove)"
                r"|(fen|_attacked|_isKingAttacked|is(Check|Stale)mate|isInsufficientMaterial"
                r"|isDrawByFiftyMoves|_moves|_makeMove|_undoMove|_moveToSan)\()",
         never=r"_hash"),
    Game("python"),
    Game("c"),
]}

# Prints the ids of all that the corpus of battles draws, by the key that draws them.
DEX = """const { Dex } = require("@pkmn/sim");
const tables = { species: Dex.species, item: Dex.items, ability: Dex.abilities, moves: Dex.moves };
console.log(JSON.stringify(Object.entries(tables).map(([key, table]) =>
  [key, table.all().map(({ id }) => id)])));"""
# Each process copies its replies into $PLANTED_LOG, if that is set.
LOGGED = ('engine() {{ {}; }}; if [ -z "$PLANTED_LOG" ]; then engine; '
          'else engine | tee -a "$PLANTED_LOG/$$.replies"; fi')


def git(folder: Path, *arguments: str) -> None:
    subprocess.run(["git", "-c", "user.name=planted", "-c", "user.email=planted@example.com",
                    "-c", "commit.gpgsign=false", *arguments],
                   cwd=folder, check=True, stdout=subprocess.DEVNULL)


def copy_example(game: Game, folder: Path) -> None:
    """Its packages go into the repository, without what Node does not load."""
    shutil.copytree(ROOT / "examples" / game.name, folder,
                    ignore=shutil.ignore_patterns("node_modules", ".ruletrace", "*.md"))
    subprocess.run(["npm", "ci"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    if game.name == "pokemon":
        corpus = folder / "corpus/battles.yaml"
        for key, ids in json.loads(subprocess.check_output(["node", "-e", DEX], cwd=folder)):
            corpus.write_text(re.sub(rf"({key}:.*?\$one-of: )\[.*?\]", rf"\1{json.dumps(ids)}",
                                     corpus.read_text(), count=1, flags=re.DOTALL))
    shutil.copytree(folder / "node_modules", folder / "vendor",
                    ignore=shutil.ignore_patterns("esm", "*.map", "*.ts", ".*"))
    shutil.rmtree(folder / "node_modules")
    shutil.copy(ROOT / "kits/node/ruletrace-kit.cjs", folder)
    adapter = folder / "adapter.cjs"
    adapter.write_text(adapter.read_text().replace("../../kits/node/", "./"))
    (folder / ".gitignore").write_text(".ruletrace/\n")
    (folder / "ruletrace.yaml").write_text(
        f"engines:\n  {game.name}: NODE_PATH=vendor node adapter.cjs\n"
        f"corpus: [corpus]\nsources: [{', '.join(game.sources)}]\n")


def copy_game(game: Game, folder: Path, program: str) -> None:
    shutil.copytree(ROOT / "tools/planted/games" / game.name, folder)
    with tempfile.TemporaryDirectory() as starter:
        subprocess.run([program, "init", "--lang", game.name], cwd=starter, check=True,
                       stdout=subprocess.DEVNULL)
        for kit in ("ruletrace_kit.py", "ruletrace"):
            if (Path(starter) / kit).exists():
                shutil.move(Path(starter) / kit, folder)


@dataclass(frozen=True)
class Project:
    folder: Path
    command: str
    sources: list[str]


def create(game: Game, folder: Path, program: str) -> Project:
    """Commits the original game on the branch main."""
    if game.sources:
        copy_example(game, folder)
    else:
        copy_game(game, folder, program)
    settings = (folder / "ruletrace.yaml").read_text()
    [command] = re.findall(r"^engines:\n +\S+: (.*)", settings, re.MULTILINE)
    [sources] = re.findall(r"^sources: \[(.*)\]", settings, re.MULTILINE)
    (folder / "ruletrace.yaml").write_text(
        settings.replace(command, json.dumps(LOGGED.format(command))))
    git(folder, "init", "--initial-branch=main")
    git(folder, "add", "--all")
    git(folder, "commit", "--message=The original game")
    return Project(folder, command, sources.split(", "))
