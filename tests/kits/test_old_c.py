"""Wiring in a C game that was not written for it, as docs/existing-code.md tells."""

import re
import subprocess

import pytest

from engines import die
from harness import BUILD, ROOT, Workspace

# It has globals, its own main(), two generators, and ends by calling exit().
GAME = r"""
    #include <stdio.h>
    #include <stdlib.h>

    int hp = 10, gold, table[3];

    void load_data(void)
    {
        fprintf(stderr, "loading\n");
        for (int i = 0; i < 3; i++)
            table[i] = rand() % 100;
    }

    void loot(void) { gold += rand() % 5; }

    void take_turn(int key)
    {
        if (key == 'q')
            exit(3);
        if (key == 'x')
            abort();
        if (key == 'k')
            gold = getchar();
        for (int i = 0; key == 's' && i < 9; i++) {
            srand(7);
            table[i % 2] = rand();
            hp += i > 0 && table[0] != table[1];
        }
        loot();
        printf("You have %d gold.", gold);
        hp -= 1;
    }

    int main(void) { load_data(); for (;;) take_turn(getchar()); }
"""
FORKING = r"""
    #include <ruletrace/kit.h>

    extern int hp, gold, table[3];
    void load_data(void), take_turn(int key);

    #define rnd(n) ((int)RT_RANGE(0, (n) - 1))
    static int swing(void) { return rnd(4); }

    static void play_game(rt_play *play)
    {
        take_turn(*rt_in_text(rt_given(play), "key", "."));
        rt_out_int(rt_outcome(play), "hp", hp);
        rt_out_int(rt_outcome(play), "gold", gold);
        rt_out_int(rt_outcome(play), "table", table[0] + 100 * table[1] + 10000 * table[2]);
    }

    static void play_swing(rt_play *play) { rt_out_int(rt_outcome(play), "damage", swing()); }

    int main(int argc, char **argv)
    {
        static const rt_rule rules[] = {{"game", NULL, play_game}, {"swing", NULL, play_swing}};
        load_data();
        if (argc == 1 && !rt_fork_each_scenario())
            return 1;
        return rt_serve(argv[0], NULL, rules, 2);
    }
"""
PAGE = (ROOT / "docs/existing-code.md").read_text()
CORPUS = "{rule: game, scenarios: [{id: a, count: 50}]}"


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """A folder with the kit, as `init` leaves it, and the game."""
    shop = Workspace(tmp_path_factory.mktemp("old"))
    shop.write("game.c", GAME)
    shop.write("forking.c", FORKING)
    shop.write("ruletrace/kit.c", (BUILD / "kit/kit.c").read_bytes())
    shop.write("ruletrace/kit.h", (ROOT / "include/ruletrace/kit.h").read_bytes())
    shell(shop, "cc -c ruletrace/kit.c")
    return shop


def shell(shop, lines):
    subprocess.run(["sh", "-ec", lines], cwd=shop.folder, check=True)


def documented(start):
    """The indented block of the page that begins so."""
    return re.search(rf"^    {re.escape(start)}.*\n(    .*\n)*", PAGE, re.MULTILINE)[0]


@pytest.fixture(scope="module")
def forking(shop):
    shell(shop, documented("cc -c -Dmain=game_main") + "cc -I. forking.c game.o kit.o -o forking")
    return str(shop.folder / "forking")


def test_forking_ends_a_leak_and_sets_up_once(work, forking):
    work.write("c.yaml", CORPUS)
    leaked = work.run("record", "c.yaml", "-e", f"{forking} in-process", "-j", 1, status=1)
    assert "state leaks" in leaked.stderr
    work.run("record", "c.yaml", "-e", f"{forking} 2>>log", "-j", 1)
    assert len(work.sql("SELECT DISTINCT outcome ->> 'hp', outcome ->> 'table' FROM steps")) == 1
    assert 1 <= (work.folder / "log").read_text().count("loading") < 10
    work.run("replay", "-e", f"{forking} in-process", "--isolate")
    work.run("doctor", "c.yaml", "-e", forking)


def test_a_child_that_dies_or_reads_costs_only_its_scenario(work, forking):
    work.write("g.yaml", """{rule: game, cases: [
        {id: quits, seed: 1, given: {key: q}, expect: {hp: 9}},
        {id: aborts, seed: 1, given: {key: x}, expect: {hp: 9}},
        {id: reads, given: {key: k}, expect: {gold: {$between: [-1, 3]}}},
        {id: plays, seed: 1, expect: {hp: 9}}]}""")
    cases = work.json("check", "g.yaml", "-e", forking, "-j", 1, "--samples", 300,
                      status=1)["cases"]
    assert [case["status"] for case in cases] == ["crashed", "crashed", "passed", "passed"]
    assert "exited with status 3" in cases[0]["message"] and "signal 6" in cases[1]["message"]


def test_stand_ins_are_labelled_by_their_caller(work, forking):
    work.write("c.yaml", "{rule: game, cases: [{id: a, seed: 5, expect: {hp: 9}}]}")
    work.run("record", "c.yaml", "-e", forking)
    assert work.sql("SELECT label, value FROM draws") == [
        ("loot", die(5, 0, "loot", 0, 0, 2**31 - 1))]
    odds = work.json("odds", "swing", "-e", forking)
    assert odds["exact"] and [o["chance"] for o in odds["outcomes"]] == ["1/4"] * 4


def test_the_documented_adapter_wraps_a_compiled_game(work, shop):
    shop.write("adapter.c", re.search(r"```c\n(#define _GNU_SOURCE.*?)```", PAGE, re.DOTALL)[1])
    shell(shop, "cc -c game.c -o built.o\n" + documented("objcopy"))
    work.write("c.yaml", """{rule: game, scenarios: [
        {id: a, count: 9, steps: [{key: a}, {key: q}, {key: b}]}]}""")
    work.run("record", "c.yaml", "-e", shop.folder / "engine")
    assert work.sql("SELECT DISTINCT label FROM draws") == [("loot",)]
    assert work.sql("SELECT DISTINCT step, outcome ->> 'hp', outcome ->> 'exit' FROM steps") == [
        (0, 9, None), (1, 9, 3)]
    work.write("g.yaml", "{rule: game, cases: [{id: a, steps: [{do: {key: s}, expect: {hp: 9}}]}]}")
    work.run("check", "g.yaml", "-e", shop.folder / "engine", "--samples", 20)


@pytest.mark.needs("c++")
def test_rand_is_replaced_in_cpp_too(work, shop):
    shop.write("game.cpp", """
        #include <algorithm>
        #include <cstdlib>
        struct Orc {
            int attack() { std::srand(1); return std::rand() % 6 + rand() % 6; }
            int again() { srand(1); return rand() % 6 + rand() % 6; }
        };
        static void play(rt_play *play)
        {
            int first = Orc().attack();
            rt_out_real(rt_outcome(play), "change", Orc().again() - first);
            rt_out_real(rt_outcome(play), "upkeep", 0.3f);
        }
        int main()
        {
            static const rt_rule rules[] = {{"game", nullptr, play}};
            return rt_serve("", nullptr, rules, 1);
        }
    """)
    shell(shop, "c++ -Wall -Werror -DRT_REPLACE_RAND -include ruletrace/kit.h game.cpp kit.o"
                " -o cpp")
    work.write("c.yaml", CORPUS)
    work.run("record", "c.yaml", "-e", shop.folder / "cpp")
    assert work.sql("SELECT label, count(*) FROM draws GROUP BY 1") == [("attack", 100)]
    assert work.sql("SELECT DISTINCT outcome FROM steps") == [('{"change":0,"upkeep":0.3}',)]


def test_without_fork_the_kit_compiles_and_says_so(work, shop, forking):
    shell(shop, "cc -std=c11 -Wall -Wextra -Werror -U__unix__ -I. forking.c game.o ruletrace/kit.c"
                " -o unforked")
    assert "status 1 before it greeted" in work.refused("doctor", "-e", shop.folder / "unforked")
    work.run("doctor", "-e", f"{shop.folder / 'unforked'} in-process", "--isolate")
