"""What counts as a change, what is said of each, and how every format shows that."""

import pytest


def statuses(result):
    return [(c["file"], c["line"], c["last_line"], c["status"]) for c in result["code"]]


def test_each_status(game):
    game.change("WAGE = 1", "WAGE = 2 - 1")
    game.change("-= 8", "-= 4 + 4")
    game.change('= 0\n    return state', '= -1\n    return None')
    game.write("tools/extra.py", "def f():\n    return 1\n")
    result = game.diff(status=0)
    assert sorted(statuses(result)) == [
        ("rules.py", 6, 6, "unknown"), ("rules.py", 10, 10, "agrees"),
        ("rules.py", 22, 23, "never-ran"), ("tools/extra.py", 1, 2, "unknown")]
    assert [c["games"] > 0 for c in result["code"]].count(True) == 1
    last = game.run("diff", "git:main", *game.quick).stdout.splitlines()[-1]
    assert last.startswith("ok") and last.endswith("1 change never ran, and 2 are unknown")
    assert "--require-reached" in game.diff("--require-reached")["problems"][0]["message"]


def test_a_change_that_ran_in_part_names_the_rest(game):
    game.change("+= WAGE", '+= WAGE * 1\n    if move == "none":\n        state["gold"] = 0')
    [change] = game.diff(status=0)["code"]
    assert (change["status"], change["never_ran"]) == ("never-ran", [{"line": 41, "last_line": 41}])


def test_a_deletion_agrees_if_its_old_lines_ran(game):
    game.edit("rules.py", '    state["gold"] += 3\n', '    state["gold"] += 3\n    len(state)\n')
    game.commit()
    game.edit("rules.py", "    len(state)\n", "")
    assert statuses(game.diff("--require-reached", status=0)) == [("rules.py", 15, 15, "agrees")]


def test_a_function_that_runs_only_while_loading_is_unknown(game):
    game.edit("rules.py", "WAGE = 1", "def wage():\n    return 1\nWAGE = wage()")
    game.commit()
    game.change("return 1", "return 2 - 1")
    assert statuses(game.diff(status=0)) == [("rules.py", 7, 7, "unknown")]


def test_comments_prose_and_our_own_files_are_no_change(game):
    game.change("-= 8", "-= 8  # of poison\n\n    # and no more")
    for name in "README.md", "corpus/duel.yaml", "ruletrace.yaml", "ruletrace_kit.py":
        game.tool("sh", "-c", f"printf '\\n# x\\n' >>{name}")
    game.write("out.xml", "<old/>")
    game.write("r.json", game.run("check", "ref:gem-usage", "-e", "ref:gem-usage", "--json",
                                  "--html", "r.html", "--junit", "r.xml").stdout)
    result = game.diff("--require-reached", "--junit", "out.xml", status=0)
    assert result["code"] == [] and "aiming" not in result


@pytest.mark.parametrize("name, old, new, lines", [
    ("a.c", "a();\nb();\n", "a(); /* x\n y */\nb(); // z\n", []),
    ("a.c", "a();\nb();\nc();\n", "a();\n/*\nb();\n*/\nc();\n", [5]),
    ("a.c", 's = "// a";\n', 's = "// b";\n', [1]),
    ("a.js", "r = /[/*]/;\nx = 1;\n", "r = /[/*]/;\nx = 2;\n", [2]),
    ("a.py", 's = """\n# a\n"""\n', 's = """\n# b\n"""\n', [2]),
    ("a.py", 's = """\na\n"""\n', 's = """\na\n\n"""\n', [3]),
    ("a.lua", "x = 1\n", "--[[ a\nb ]]\nx = 1 -- c\n", []),
    ("a.yaml", "a: |\n  # x\nb: c#d\n", "a: |\n  # y\nb: c#d # e\n", [2]),
    ("a.xml", "<a/>\n", "<!-- b\n-->\n<a/>\n", []),
    ("a.unknown", "a\n", "a\n\n", [2]),
    ("é \"q\".csv", "a,1\n", "a,2\n", [1]),
    ("a.bin", "\0a", "\0b", [1]),
])
def test_what_is_a_change(game, name, old, new, lines):
    game.write(name, old)
    game.commit()
    game.write(name, new)
    result = game.diff("--count", 2, "--effort", 0.01, status=0)
    assert [(c["file"], c["line"]) for c in result["code"]] == [(name, line) for line in lines]


def test_sources_say_which_files_hold_rules(game):
    game.tool("sh", "-c", "echo 'sources: [\"**/rules.py\"]' >>ruletrace.yaml")
    game.write("tools/extra.py", "x = 1\n")
    game.change("-= 8", "-= 4 + 4")
    assert statuses(game.diff("--require-reached", status=0)) == [("rules.py", 10, 10, "agrees")]
    game.edit("ruletrace.yaml", "**/rules.py", "rule.py")
    assert '"rule.py" under sources matches no file' in game.refused("diff", "git:main")


def test_two_revisions_are_named_from_the_top_in_any_folder(game):
    game.git("tag", "old")
    change = game.change("-= 8", "-= 9")
    game.commit()
    result = game.json("diff", "git:old", "git:main", *game.quick, cwd=game.folder / "corpus",
                       status=1)
    assert result["groups"][0]["code"] == [change]


@pytest.mark.parametrize("name, old, new", [("rules.py", "-= 8", "-= 9"),
                                            ("cards.json", ": 2", ": 3")])
def test_an_old_side_that_loads_a_changed_file_from_the_work_tree(game, name, old, new):
    game.edit("engine.py", "import rules", f"import sys\nsys.path.insert(0, '{game.folder}')\n"
              "import rules")
    game.commit()
    game.edit(name, old, new)
    assert f"loads {name} from the work tree" in game.refused("diff", "git:main")


def test_require_reached_needs_the_edit(game):
    assert "needs the edit" in game.refused("diff", "python3 engine.py", "python3 engine.py",
                                            "--require-reached")


def test_every_format_has_the_lines(game):
    game.change("-= 8", "-= 9  # <b>")
    game.change('"hp"] = 0', '"hp"] = -1')
    out = game.run("diff", "git:main", *game.quick, "--annotations", "--markdown", "r.md",
                   "--html", "r.html", "--junit", "r.xml", status=1).stdout
    assert "::error file=rules.py,line=10," in out and "::notice file=rules.py,line=22," in out
    assert '- state["hp"] -= 8' in out and "rules.py:10, in black_sludge\n" in out
    for name in "r.md", "r.html", "r.xml":
        text = (game.folder / name).read_text()
        assert all(part in text for part in ("-= 8", "-= 9", "rules.py:22", "1 never ran"))
        assert name == "r.md" or "<b>\n" not in text and "# <b>" not in text


PATCH = "--- old/x.py\t2027\n+++ new/x.py\t2027\n@@ -%d,2 +%d,2 @@\n a\n-b\n+c\n"


def patched(game, patch, **options):
    game.write("../p.diff", patch)
    return game.run("diff", "python3 engine.py", "python3 engine.py", "--patch", "../p.diff",
                    "--count", 2, *game.quick, "--json", **options)


@pytest.mark.parametrize("patch", [
    PATCH % (4, 4), (PATCH % (4, 4)).replace("\n", "\r\n"), (PATCH % (4, 4)).encode("utf-16"),
    "From: a commit\n\n---\n" + PATCH % (4, 4) + "-- \n2.39\n", (PATCH % (4, 4)).rstrip()])
def test_a_patch_as_people_save_it(game, patch):
    assert '"file":"x.py"' in patched(game, patch).stdout.replace(" ", "")


@pytest.mark.parametrize("patch, cause", [
    ("2c2\n< a\n---\n> b\n", "no unified diff"),
    ((PATCH % (4, 4))[:-3], "p.diff:5: the patch ends"),
    (PATCH % (4, 9), "p.diff:3: the numbers"), (PATCH % (4, 4) * 2, "a second time")])
def test_a_bad_patch_is_refused_with_its_place(game, patch, cause):
    done = patched(game, patch, status=2)
    assert cause in done.stdout + done.stderr


@pytest.mark.parametrize("over", [0, 1], ids=["at", "past"])
def test_max_source_lines(game, over):
    out = patched(game, PATCH % (999999 + over, 999999 + over)).stdout.replace(" ", "")
    assert ('"line":1,' if over else '"line":1000000,') in out
