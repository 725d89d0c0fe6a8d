"""Which lines ran, as the Node kit tells it. A comment such as `//a` names its line."""

import json
import re
import shutil
import subprocess
import textwrap

import pytest

from harness import ROOT
from kits import converse

pytestmark = [pytest.mark.plain_build, pytest.mark.needs("node")]

RULES = """
    const table = [1].map((n) => {
      return n; //loading
    });
    const items = {
      sludge: {
        onTurn(hp) {
          if (hp > 5 && //test
              hp < 100) //bound
            return hp - 1; //hurt
          return hp //spare
        },
      },
      unused: { onTurn: (hp) =>
        hp + 1 }, //arrow
    };
    class Foe {
      *moves(n) {
        for (const i of [n]) yield i //yield
          ? "strike" //strike
          : "wait"; //wait
      }
    }
    async function turn(step) {
      await null; //await
      if (step.crash) { table.push(step.crash.a.b); } //crash
      return { hp: items.sludge.onTurn(step.hp), moves: [...new Foe().moves(step.hp)] }; //turn
    }
    function save() {
      return {}; //save
    }
"""
ADAPTER = """
    serve("game", { async *r(given, play) {
      const { turn, save } = %s; //rule
      play.state(save);
      for (const step of play.steps) yield await turn(step);
    } });
"""
COMMON = 'const { serve } = require("./ruletrace-kit.cjs");'
MODULE = 'import { serve } from "./ruletrace-kit.cjs";'
GAME = {"steps": [{"hp": 9}, {"hp": 0}, {"hp": 9}], "lines": True, "save": [0]}
CRASH = {"steps": [{"hp": 0}, {"crash": 1}], "lines": True}
LINE = {name: number for number, text in enumerate(RULES.split("\n"), 1)
        for name in re.findall(r"//(\w+)", text)}


def at(*names):
    return sorted(LINE[name] for name in names)


def spans(*names):
    return [[line, line] for line in at(*names)]


def write(work, files):
    shutil.copy(ROOT / "kits/node/ruletrace-kit.cjs", work.folder)
    for name, text in files.items():
        work.write(name, textwrap.dedent(text).encode())


def watch(work, command, entries, *requests):
    """The replies, which but for their lines must be those of an engine that is not watched."""
    work.write("watch.json", json.dumps(entries).encode())
    greeting, replies, _ = converse(work, f"RULETRACE_WATCH=watch.json {command}", *requests)
    plain_greeting, plain_replies, _ = converse(work, command, *requests)
    assert greeting == {**plain_greeting, "lines": True}
    assert [{key: reply[key] for key in reply.keys() - {"lines", "code", "error"}}
            for reply in replies] == [{key: reply[key] for key in reply.keys() - {"error"}}
                                      for reply in plain_replies]
    return replies


def ran(reply, entry=0):
    return {step: sorted(lines) for step, its, *lines in reply["lines"] if its == entry}


def check_rules(work, command, file, is_loading_told=True):
    entries = [{"file": file, "lines": spans("loading", "test", "arrow", "wait", "save")}]
    first, silent, again, crash = watch(work, command, entries, GAME, {}, GAME, CRASH)
    hurt = at("test", "bound", "hurt", "yield", "strike")
    spared = at("test", "spare", "yield", "wait")
    assert ran(again) == {0: hurt, 1: spared, 2: hurt}
    assert ran(crash) == {0: spared} and "TypeError at " in crash["site"]
    assert "lines" not in silent and again["code"] == []
    [code] = first["code"]
    assert (code["file"], code["path"]) == (0, str((work.folder / file).resolve()))
    assert sorted(code["lines"]) == sorted({*hurt, *spared, *at("loading", "arrow", "save")})
    assert ["sludge.onTurn", LINE["test"] - 1, LINE["spare"] + 1] in code["functions"]
    if is_loading_told:
        assert ran(first) == ran(again) and code["loading"] == at("loading")

    first, again, crash = watch(work, command, [{"file": file, "all": True}], GAME, GAME, CRASH)
    assert ran(first)[1] == at("spare", "wait") and ran(again) == {}
    assert crash["step"] == 1


@pytest.mark.parametrize("kind, head, rules", [
    ("cjs", f'const rules = require("./rules.cjs"); {COMMON}', "rules"),
    ("cjs", f'{COMMON} const rules = require("./rules.cjs");', "rules"),
    ("cjs", COMMON, 'require("./rules.cjs")'),
    ("mjs", f'import * as rules from "./rules.mjs"; {MODULE}', "rules"),
    ("mjs", f'{MODULE} import * as rules from "./rules.mjs";', "rules"),
    ("mjs", MODULE, 'await import("./rules.mjs")'),
], ids=[f"{kind}-{when}" for kind in ("cjs", "mjs") for when in ("before", "after", "lazily")])
def test_a_game_however_it_is_loaded(work, kind, head, rules):
    exports = "module.exports =" if kind == "cjs" else "export"
    write(work, {f"rules.{kind}": RULES + exports + "{ turn, save };",
                 f"game.{kind}": head + ADAPTER % rules})
    check_rules(work, f"node game.{kind}", f"rules.{kind}", "await" not in rules)


@pytest.mark.parametrize("name, head", [("game.cjs", COMMON), ("game.mjs", MODULE)])
def test_the_adapter_itself(work, name, head):
    write(work, {name: RULES + head + "const rules = { turn, save };" + ADAPTER % "rules"})
    check_rules(work, f"node {name}", name)


@pytest.fixture(scope="module")
def tools(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tools")
    subprocess.run(["npm", "install", "--prefix", folder, "--no-audit", "--no-fund",
                    "typescript@5.9.3", "esbuild@0.25.12", "tsx@4.20.6"], check=True)
    return folder / "node_modules/.bin"


def write_typescript(work, ending=""):
    rules = RULES.replace("(hp)", "(hp: number)").replace("(step)", "(step: any)")
    write(work, {"src/rules.ts": rules + "export { turn, save };",
                 "src/game.ts": f'import * as rules from "./rules{ending}";'
                                + MODULE.replace("./", "../") + ADAPTER % "rules"})


TSC = "tsc src/game.ts --noCheck --outDir out --module commonjs --target"
ESBUILD = "esbuild src/game.ts --bundle --platform=node --outdir=out"


@pytest.mark.slow
@pytest.mark.needs("npm")
@pytest.mark.parametrize("build, command", [
    (f"{TSC} es2022 --sourceMap", "node out/game.js"),
    (f"{TSC} es2015 --inlineSourceMap", "node --enable-source-maps out/game.js"),
    (f"{ESBUILD} --sourcemap=inline --external:*.cjs", "node out/game.js"),
    (f"{ESBUILD} --sourcemap --minify-whitespace --external:*.cjs",
     "node --enable-source-maps out/game.js"),
    ("", "{tools}/tsx src/game.ts"),
    ("module", "{tools}/tsx src/game.ts"),
])
def test_typescript_is_followed_through_its_source_map(work, tools, build, command):
    write_typescript(work)
    if build == "module":
        work.write("package.json", b'{"type": "module"}')
    elif build:
        subprocess.run(f"{tools}/{build}", shell=True, cwd=work.folder, check=True)
    check_rules(work, command.format(tools=tools), "src/rules.ts")


@pytest.mark.slow
@pytest.mark.needs("npm")
def test_a_bundle_that_holds_the_kit_is_watched_with_its_source(work, tools):
    write_typescript(work)
    subprocess.run(f"{tools}/{ESBUILD} --sourcemap", shell=True, cwd=work.folder, check=True)
    built = (work.folder / "out/game.js").read_text().split("\n")
    [line] = [number for number, text in enumerate(built, 1) if "return hp - 1" in text]
    [reply] = watch(work, "node out/game.js", [{"file": "rules.ts", "lines": spans("hurt")},
                                               {"file": "game.js", "lines": [[line, line]]}], GAME)
    assert ran(reply)[1] == at("test", "spare")
    assert [line in lines for lines in ran(reply, 1).values()] == [True, False, True]


def test_types_that_node_strips(work):
    if subprocess.check_output(["node", "-p", "process.features.typescript"]) != b"strip\n":
        pytest.skip("this Node does not strip types")
    write_typescript(work, ".ts")
    check_rules(work, "node src/game.ts", "src/rules.ts")


def test_data_files_among_thousands_of_entries(work):
    names = ["required", "imported", "read", "promised", "streamed", "written", "unread"]
    keyword = "with" if subprocess.check_output(["node", "-v"]) > b"v20.10" else "assert"
    write(work, {f"data/{name}.json": "{}" for name in names} | {"early.cjs": """
        require("./data/required.json");
        require("fs").readFileSync("link.json");
        require("fs").writeFileSync("data/written.json", "{}");
    """, "game.mjs": f"""
        import "./early.cjs";
        import data from "./data/imported.json" {keyword} {{ type: "json" }};
        import {{ createReadStream }} from "node:fs";
        import {{ readFile }} from "node:fs/promises";
        {MODULE}
        serve("game", {{ async r() {{
          await readFile(new URL("data/promised.json", import.meta.url));
          for await (const _ of createReadStream("data/streamed.json"));
          await readFile("data/missing.json").catch(() => 0);
          return data;
        }} }});
    """})
    (work.folder / "link.json").symlink_to("data/read.json")
    files = [f"data/{name}.json" for name in [*names, "missing", *range(5000)]] + ["ead.json"]
    entries = [{"file": file, "lines": []} for file in files] + [{"file": "game.mjs", "all": True}]
    [reply] = watch(work, "node game.mjs", entries, {"lines": True})
    assert {code["file"] for code in reply["code"]} == {0, 1, 2, 3, 4, len(files)}
    assert ran(reply, len(files)) == {0: [8, 9, 10, 11]}


# Each is the body of a function. Each @ is a line that must not be reported, and each ! must be.
BODIES = [
    "'use strict'; return this === undefined",
    "let a = 1 !\n++a !\nif (a) a++; else\na-- @\nreturn a !",
    "out: for (let i = 0; i < 2; i++) for (;;\ni++) @\ncontinue out !",
    "do return 1; while (\nx) @",
    "switch (1) {\ncase 1: !\nbreak !\ncase 2: @\nreturn @\n}",
    "return 6 /\n2 !",
    "return [null.a, !\n1] @",
    "const { a =\n1 } = @\n{ a: 2 }\nreturn a",
    "return null?.a(\n1) @",
    "return 0 &&\n1 @",
    "const f = (a =\n1) => @\n({ a }) !\nreturn f(2)",
    "const a =\nmissing.b !",
    "return (\nmissing !\n)",
    "return (() => missing)()",
    # Node 18 puts this error at `a` without a probe, and at `missing` with one.
    "return parseInt(process.versions.node) > 18 && (() => missing.a)()",
    "return (() => null.a)()",
    "return String(1,\nmissing.a) !",
    "return bodies &&\nmissing !",
    "if (1) if (0) return 1; else throw new RangeError()",
    "class A { b =\n[1, @\n2] } @\nreturn A.name",
    "const o = { f:\n() => 1, g:\nclass {} }\nreturn [o.f.name, o.g.name]",
    "return String((a) => { if (a) return a ?\n1 : 2 })",
    "const o = {}; o.f = o ?\nfunction () { return [0].map(() => random()) } : 0\nreturn o.f()",
    "return require('fs').readFileSync('missing')",
    "return require('./missing')",
    "const s = '\u2028'; return `${\ns}` + !\n s.a.b",
]


def test_probes_change_nothing_and_tell_only_what_ran(work):
    text = "\n".join(["const { serve, random } = require('./ruletrace-kit.cjs');",
                      "const bodies = [",
                      *(f"function () {{\n{body}\n}}," for body in BODIES),
                      "]; serve('game', { r: ({ n }) => ({ x: (0, bodies[n])() }) });"])
    write(work, {"game.cjs": re.sub(r" [!@]$", "", text, flags=re.MULTILINE)})
    replies = watch(work, "node game.cjs", [{"file": "game.cjs", "lines": [[1, 1000]]}],
                    *({"given": {"n": n}, "lines": True} for n in range(len(BODIES))))
    told = {line for reply in replies for line in ran(reply)[0]}
    for number, line in enumerate(text.split("\n"), 1):
        assert not line.endswith(" @" if number in told else " !"), (number, line)


def test_an_engine_that_cannot_be_watched_plays_as_usual(work):
    write(work, {"watch.json": "[]", "game.cjs": f"""
        require("fs").mkdirSync(process.argv[2]);
        {COMMON} serve("game", {{ r: () => ({{}}) }});
    """})
    for command in ["RULETRACE_WATCH=missing.json node game.cjs a",
                    "RULETRACE_WATCH=watch.json node game.cjs b"]:
        greeting, [reply], _ = converse(work, command, {"lines": True})
        assert "lines" not in greeting and reply == {"steps": [{"draws": [], "outcome": {}}]}
