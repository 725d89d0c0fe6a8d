"""Which lines ran, as the C kit tells it. A comment such as `//a` names its line."""

import json
import platform
import random
import re
import shutil
import subprocess
import sys

import pytest

from harness import BUILD, ENVIRONMENT, ROOT, SANITIZED, Workspace

pytestmark = [pytest.mark.slow, pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64"), reason="the kit cannot tell here")]

FLAGS = ["-O0", "-g3", "-grecord-gcc-switches"]
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] * SANITIZED
CLANG = pytest.param("clang", marks=[pytest.mark.needs("clang"), pytest.mark.plain_build])

FILES = {
    "game/limits.def": "#define LIMIT 7\n",
    "game/table.c": "const int bonus[] = {1, 2};\n",
    "game/shared.h": """
        static inline int halve(int n)
        {
            if (n < 0) //halve
                return 0; //negative
            return n / 2; //half
        }
        int turn(int n), saved(void), prepare(void);
        """,
    "game/rules.c": """
        #include "limits.def"
        #include "shared.h"
        #include <setjmp.h>
        #include <stdlib.h>
        static jmp_buf out;
        static int total;
        static void add(void) { total++; }
        static void leave(int n)
        {
            if (n == 4) //leave
                longjmp(out, 1); //longjmp
            if (n == 9) //nine
                abort(); //abort
        }
        int turn(int n)
        {
            total = 0; //reset
            if (setjmp(out)) //setjmp
                return -1; //jumped
            leave(n); //call
            add(); //first
            add(); //second
            for (int i = 0; i < 2; i++) { //for
                if (n == 1) //one
                    break; //break
                if (n == 2) //two
                    continue; //continue
                total += halve(n); //body
            }
            switch (n) { //switch
            case 0: total += 3; //case0
                /* fall through */
            case 1: total += 5; break; //case1
            case 2: total *= 2; break; //case2
            case 3: total -= 7; break; //case3
            case 5: total ^= 9; break; //case5
            case 6: total |= 8; break; //case6
            }
            if (total > LIMIT * 100) //cap
                total = LIMIT; //capped
            return total; //end
        }
        int saved(void)
        {
            return 1; //saved
        }
        int prepare(void)
        {
            return 2; //prepare
        }
        """,
    "engine.c": """
        #include "game/shared.h"
        #include <ruletrace/kit.h>
        #include <stdlib.h>
        static void rule(rt_play *play)
        {
            halve(-1); //setup
            for (rt_in *step; (step = rt_next_step(play));) {
                int n = (int)rt_in_int(step, "n", 0, 99, 0); //read
                rt_out_int(rt_outcome(play), "total", turn(n));
                if (n == 8)
                    rt_fail(play, "as told");
                rt_out *state = rt_state(play);
                if (state)
                    rt_out_int(state, "saved", saved());
            }
            rt_note(play, "over"); //after
        }
        int main(void)
        {
            static const rt_rule rules[] = {{"r", NULL, rule}};
            prepare();
            if (getenv("FORK"))
                rt_fork_each_scenario();
            return rt_serve("game", NULL, rules, 1);
        }
        """,
    "game.cpp": """
        #include <ruletrace/kit.h>
        #include <stdexcept>
        #include <string>
        #include <vector>
        template <typename T> T twice(T n)
        {
            if (n > 5) //large
                throw std::range_error("large"); //throw
            return n + n; //twice
        }
        struct Foe {
            std::string name = "a name that is too long to fit in the object";
            int hit(int n) const
            {
                std::vector<int> blows{n}; //blows
                auto weaken = [](int blow) {
                    blow--; //weaken
                    return blow;
                };
                try {
                    n = twice(blows[0]); //try
                    n += twice(0.5); //unthrown
                } catch (const std::range_error &) {
                    n = weaken(n); //caught
                }
                return n; //result
            }
        };
        static void rule(rt_play *play)
        {
            for (rt_in *step; (step = rt_next_step(play));)
                rt_out_int(rt_outcome(play), "n", Foe().hit(rt_in_int(step, "n", 0, 99, 0)));
        }
        int main()
        {
            static const rt_rule rules[] = {{"r", nullptr, rule}};
            return rt_serve("game", nullptr, rules, 1);
        }
        """}
SOURCES = ["game/rules.c", "game/table.c"]
# The text's first line is empty, and is not written.
LINE = {name: (file, number) for file, text in FILES.items()
        for number, line in enumerate(text.split("\n")) for name in re.findall(r"//(\w+)", line)}
NAME = {place: name for name, place in LINE.items()}

START = "reset setjmp call leave "
LOOP = START + "nine first second for one switch cap end "
RAN = {0: LOOP + "two body halve half case0 case1", 1: LOOP + "break case1",
       2: LOOP + "two continue case2", 4: START + "longjmp jumped", 7: LOOP + "two body halve half"}


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    made = tmp_path_factory.mktemp("kit") / "kit.o"
    subprocess.run(["cc", "-std=c11", *SANITIZERS, f"-I{ROOT}/include/ruletrace", "-c",
                    BUILD / "kit/kit.c", "-o", made], check=True)
    return made


@pytest.fixture
def work(tmp_path):
    work = Workspace(tmp_path.resolve())
    for name, text in FILES.items():
        work.write(name, text)
    return work


def build(folder, compiler, *arguments, output="engine"):
    subprocess.run([compiler, f"-I{ROOT}/include", *SANITIZERS, *arguments, "-o", output],
                   cwd=folder, check=True)


def request(*numbers, **more):
    return {"id": 0, "rule": "r", "lines": True, "steps": [{"n": n} for n in numbers], **more}


def talk(work, watch, *requests, program="./engine", **variables):
    """Returns the greeting and the replies."""
    if watch is not None:
        variables["RULETRACE_WATCH"] = str(work.write("watch.json", json.dumps(watch)))
    text = "".join(json.dumps(one) + "\n" for one in requests)
    out = subprocess.run([program], input=text, cwd=work.folder, env={**ENVIRONMENT, **variables},
                         stdout=subprocess.PIPE, text=True, check=True).stdout
    return [json.loads(message) for message in out.split("\x1e")[1:]]


def watching(*names):
    places = [LINE[name] for name in names]
    return [{"file": file, "lines": [[line, line] for within, line in places if within == file]}
            for file in dict(places)]


def named(file, lines):
    return {NAME[file, line] for line in lines if (file, line) in NAME}


def ran(watch, reply):
    """The names of the lines that ran, by step."""
    steps = {}
    for step, entry, *lines in reply["lines"]:
        steps.setdefault(step, set()).update(named(watch[entry]["file"], lines))
    return steps


def without_lines(message):
    return {key: value for key, value in message.items() if key not in ("lines", "code")}


def check_game(work, **variables):
    watch = watching("reset", "leave", "halve", "saved", "prepare")
    game = request(*RAN, save=[1, 2])
    greeting, first, second = talk(work, watch, game, game, **variables)
    assert greeting["lines"] is True
    expected = {step: set(names.split()) for step, names in enumerate(RAN.values())}
    expected[0] |= {"negative"}
    assert ran(watch, first) == ran(watch, second) == expected
    assert without_lines(first) == talk(work, None, game, **variables)[1]
    assert "code" not in second

    for index, entry in enumerate(watch):
        maps = [item for item in first["code"] if item["file"] == index]
        assert {item["path"] for item in maps} == {str(work.folder / entry["file"])}
        assert named(entry["file"], maps[0]["lines"]) == {
            name for name, (file, _) in LINE.items() if file == entry["file"]}
    rules, = (item for item in first["code"] if item["file"] == 0)
    assert [name for name, _, _ in rules["functions"]] == ["leave", "turn", "saved", "prepare"]
    assert named("game/rules.c", rules["loading"]) == {"prepare"}


@pytest.mark.parametrize("compiler", ["gcc", CLANG])
@pytest.mark.parametrize("flags", [
    "", "-gdwarf-4", "-fno-pie -no-pie", "-fcf-protection -fstack-protector-all",
    "-ffunction-sections -Wl,--gc-sections",
    pytest.param("-static", marks=pytest.mark.plain_build)])
def test_each_step_has_just_the_lines_that_ran(work, kit, compiler, flags):
    build(work.folder, compiler, "-O2", *FLAGS, *flags.split(), "engine.c", *SOURCES, kit)
    check_game(work)
    check_game(work, FORK="1")


@pytest.mark.parametrize("compiler", ["gcc", CLANG])
def test_a_shared_library_built_in_another_folder_through_a_link(work, kit, compiler):
    folder = work.folder / "out/debug"
    folder.mkdir(parents=True)
    (folder / "link").symlink_to(work.folder / "game")
    build(folder, compiler, *FLAGS, "-shared", "-fPIC", "link/rules.c", output="libgame.so")
    build(folder, compiler, *FLAGS, "../../engine.c", kit, folder / "libgame.so",
          output=work.folder / "engine")
    check_game(work)


def test_a_library_that_main_opens(work, kit):
    work.write("opener.c", """
        #include <dlfcn.h>
        static int (*real)(int);
        int prepare(void) { return !(real = dlsym(dlopen("./game.so", RTLD_NOW), "turn")); }
        int turn(int n) { return real(n); }
        int saved(void) { return 0; }
        """)
    build(work.folder, "gcc", *FLAGS, "-shared", "-fPIC", *SOURCES, output="game.so")
    build(work.folder, "gcc", "-O2", "engine.c", "opener.c", kit, "-ldl")
    watch = watching("reset", "leave")
    assert ran(watch, talk(work, watch, request(1))[1]) == {0: set(RAN[1].split())}


def test_steps_that_begin_and_end_inside_a_function_and_steps_that_fail(work, kit):
    build(work.folder, "gcc", *FLAGS, "engine.c", *SOURCES, kit)
    watch = watching("setup", "leave")
    step = {"read", "leave", "nine"}
    _, whole, failed, rejected, died, unasked, again = talk(
        work, watch, request(0, 0), request(0, 8, 0), request(0, 100), request(0, 0, 9),
        request(4, lines=False), request(0, 0), FORK="1")
    assert ran(watch, whole) == ran(watch, again) == {0: step | {"setup"}, 1: step | {"after"}}
    assert "error" in failed and ran(watch, failed) == ran(watch, whole)
    assert "rejected" in rejected and ran(watch, rejected) == ran(watch, whole)
    assert "signal" in died["error"] and ran(watch, died) == {2: step | {"abort"}}
    assert unasked == without_lines(unasked)


@pytest.mark.needs("g++")
@pytest.mark.parametrize("compiler", ["g++", pytest.param("clang++", marks=CLANG.marks)])
def test_exceptions_templates_and_lambdas(work, kit, compiler):
    build(work.folder, compiler, *FLAGS, "game.cpp", kit)
    watch = watching("blows", "large")
    _, reply = talk(work, watch, request(1, 6))
    both = {"blows", "try", "large", "result"}
    assert ran(watch, reply) == {0: both | {"twice", "unthrown"}, 1: both | {"throw", "caught"}}
    assert [step["outcome"]["n"] for step in reply["steps"]] == [3, 5]
    assert reply["code"][0]["functions"][1][0] == "Foe::hit"

    watch = watching("weaken")
    assert ran(watch, talk(work, watch, request(1, 6))[1]) == {1: {"weaken"}}
    everything = [{"file": name, "all": True} for name in ("game.cpp", "stl_vector.h")]
    _, all_watched = talk(work, everything, request(1, 6))
    assert all_watched["steps"] == reply["steps"]
    assert {entry for _, entry, *_ in all_watched["lines"]} == {0, 1}


def random_function(rng, number):
    """Short statements and calls, which leave the least room for patching."""
    def statements(depth):
        return "\n".join(statement(depth) for _ in range(rng.randint(1, 3)))

    def statement(depth):
        test, label = f"if (roll() % {rng.randint(2, 4)} == 0)\n", f"l{rng.getrandbits(40)}"
        simple = ["tick();", "add(n);", "add(roll());", "sum += n;", "pointer();",
                  f"f{rng.randrange(number)}(n);" if number else "n++;",
                  test + "return;", test + "fail();"]
        if depth == 0 or rng.random() < 0.6:
            return rng.choice(simple)
        first, second = statements(depth - 1), statements(depth - 1)
        # No `break` comes right after an `if`, for gcc would jump past it.
        cases = "".join(f"case {i}:\n{body}\n" + "break;\n" * rng.randint(0, "if" not in body)
                        for i in range(6) for body in [statement(0)])
        return rng.choice([
            f"{test}{{\n{first}\n}}\nelse {{\n{second}\n}}",
            f"while (roll() % 2) {{\n{test}{rng.choice(['break', 'continue'])};\n{first}\n}}",
            f"switch (roll() % 7) {{\n{cases}}}",
            f"{test}goto {label};\n{{\n{first}\n}}\n{label}:\ntick();",
            f"{{\nGuard guard;\n{first}\n}}",
            f"try {{\ntick();\n{first}\n}}\ncatch (int) {{\n{second}\n}}"])
    body = statements(3)
    end = "tick();\n" * ("return" in body)  # or a `return` may do nothing, and be compiled away
    return f"void f{number}(int n)\n{{\n{body}\n{end}}}\n"


RANDOM_HELPERS = """
    extern unsigned sum;
    unsigned roll();
    void tick(), add(int), fail();
    extern void (*pointer)();
    struct Guard { ~Guard(); };
    """
RANDOM_ADAPTER = """
    #include <ruletrace/kit.h>
    unsigned sum;
    unsigned roll() { return (sum = sum * 1103515245 + 12345) >> 16; }
    void tick() { sum++; }
    void add(int n) { sum += n; }
    void fail() { throw 1; }
    void (*pointer)() = tick;
    Guard::~Guard() { sum ^= 5; }
    extern void (*functions[])(int);
    static void rule(rt_play *play)
    {
        sum = rt_in_int(rt_next_step(play), "n", 0, 99, 0);
        for (auto function = functions; *function; function++)
            try { (*function)(3); } catch (int) { sum *= 3; }
        rt_out_int(rt_outcome(play), "sum", sum);
    }
    int main()
    {
        static const rt_rule rules[] = {{"r", nullptr, rule}};
        return rt_serve("random", nullptr, rules, 1);
    }
    """


@pytest.mark.needs("g++")
@pytest.mark.plain_build
@pytest.mark.parametrize("compiler", ["g++", pytest.param("clang++", marks=CLANG.marks)])
def test_random_programs_agree_with_a_mark_before_each_statement(work, kit, compiler):
    rng, count = random.Random(1), 150
    text = "".join(random_function(rng, number) for number in range(count))
    text += f"void (*functions[])(int) = {{{''.join(f'f{i}, ' for i in range(count))}nullptr}};"
    lines = text.split("\n")
    marks = {number for number, line in enumerate(lines, 1)
             if line.endswith(";") and not line.startswith(("Guard", "void"))}
    work.write("helpers.h", RANDOM_HELPERS + "#include <stdio.h>\n")
    work.write("adapter.cpp", RANDOM_ADAPTER)
    work.write("plain.cpp", text)
    work.write("marked.cpp", "\n".join(
        f'{{ printf("@{number} "); {line} }}' if number in marks else line
        for number, line in enumerate(lines, 1)))
    for name in "plain", "marked":
        build(work.folder, compiler, *FLAGS, "-include", "helpers.h", f"{name}.cpp", "adapter.cpp",
              kit, output=name)
    watch = [{"file": "plain.cpp", "lines": [[1, len(lines)]]}]
    _, *replies = talk(work, watch, *map(request, range(20)), program="./plain")
    code = marks & set(replies[0]["code"][0]["lines"])
    assert {lines[number - 1] for number in marks - code} <= {"break;"}
    for seed, reply in enumerate(replies):
        out = subprocess.run(["./marked"], cwd=work.folder, input=json.dumps(request(seed)),
                             capture_output=True, text=True, check=True).stdout
        assert json.loads(out.split("\x1e")[-1]) == without_lines(reply)
        expected = set(map(int, re.findall(r"@(\d+)", out)))
        assert set(reply["lines"][0][2:]) & code == expected & code


@pytest.mark.parametrize("compiler", ["gcc", CLANG])
def test_the_starters_flags_find_every_file_among_thousands_of_entries(work, kit, compiler):
    (work.folder / "ruletrace").mkdir()
    for file in BUILD / "kit/kit.c", ROOT / "include/ruletrace/kit.h", kit:
        shutil.copy(file, work.folder / "ruletrace")
    subprocess.run(["make", "-sf", ROOT / "kits/c/starter/Makefile", f"CC={compiler}",
                    f"LDFLAGS={' '.join(SOURCES + SANITIZERS)}"], cwd=work.folder, check=True)
    files = ["game/limits.def", "game/table.c", "game/rules.c"]
    watch = [{"file": name, "lines": []} for name in
             ["limits.def", str(work.folder / files[1]), files[2], "ules.c", "/game/shared.h",
              *(f"other/{i}/rules.c" for i in range(5000))]]
    _, reply = talk(work, watch, request(0))
    assert sorted(reply["code"], key=lambda item: item["file"]) == [
        {"file": index, "path": str(work.folder / file)} for index, file in enumerate(files)]
    assert reply["lines"] == []


@pytest.mark.parametrize("compiler, flags", [
    ("gcc", ""), ("gcc", "-O0 -g -O1"), ("gcc", "-Og -g"), ("gcc", "-O0 -g -s"),
    ("gcc", "-O2 -g -gno-record-gcc-switches"),
    pytest.param("clang", "-O2 -g", marks=CLANG.marks)])
def test_without_the_flags_it_plays_as_usual(work, kit, compiler, flags):
    build(work.folder, compiler, *flags.split(), "engine.c", *SOURCES, kit)
    messages = talk(work, watching("reset"), request(0, 1))
    assert messages == talk(work, None, request(0, 1)) == list(map(without_lines, messages))


def test_without_a_watch_list_it_plays_as_usual(work, kit):
    build(work.folder, "gcc", *FLAGS, "engine.c", *SOURCES, kit)
    usual = list(map(without_lines, talk(work, [], request(0))))
    for watch in None, {}, [3]:
        assert talk(work, watch, request(0)) == usual
    assert talk(work, None, request(0), RULETRACE_WATCH="missing.json") == usual


@pytest.mark.parametrize("flags, start", [(["-O2"], ""), ([], '#pragma GCC optimize("O2")')])
def test_an_optimized_file_is_loaded_and_has_no_lines(work, kit, flags, start):
    work.write("game/rules.c", start + FILES["game/rules.c"].replace("\n", "\n" * bool(start), 1))
    build(work.folder, "gcc", *FLAGS, *flags, "-c", "game/rules.c", output="rules.o")
    build(work.folder, "gcc", *FLAGS, "engine.c", "rules.o", kit)
    _, reply = talk(work, [{"file": "rules.c", "all": True}], request(0))
    assert reply["code"] == [{"file": 0, "path": str(work.folder / "game/rules.c")}]
    assert reply["lines"] == []


def gcov_counts(folder):
    """{(file, line): whether it ran}. The counters start anew."""
    data = sorted(folder.glob("*.gcda"))
    out = subprocess.check_output(["gcov", "--json-format", "--stdout", *data], cwd=folder)
    counts = {}
    for file in (file for unit in out.splitlines() for file in json.loads(unit)["files"]):
        for line in file["lines"]:
            place = file["file"].split("/")[-1], line["line_number"]
            counts[place] = counts.get(place, False) or line["count"] > 0
    for file in data:
        file.unlink()
    return counts


def reference_rule(name):
    sources = [ROOT / f"src/rules/{name}.c", ROOT / "src/rules/editions.c"]
    return pytest.param(sources, ROOT / "corpus" / name, id=name)


GAME = ROOT / "tools/planted/games/c"
PUNCTUATION = re.compile(r"[{}]|(} )?else( {)?|do {|(case .*|default|\w+):( {)?|for \(;;\) {")


@pytest.mark.needs("gcov")
@pytest.mark.plain_build
@pytest.mark.parametrize("compiler", ["gcc", CLANG])
@pytest.mark.parametrize("sources, corpus", [
    pytest.param([*GAME.glob("*.c")], GAME / "corpus", id="crawl"),
    *map(reference_rule, ["attack-groups", "gem-usage", "unit-capture"])])
def test_it_agrees_with_gcov(work, kit, compiler, sources, corpus):
    common = ['-DRT_VERSION="0"', f"-I{ROOT}/src", *sources, kit]
    build(work.folder, compiler, *FLAGS, *common)
    build(work.folder, "gcc", "-O0", "--coverage", *common, output="counted")
    work.run("record", corpus, "--count", 60, "-j", 1, "-e", "tee -a requests | ./engine")
    requests = [json.loads(line) for line in (work.folder / "requests").read_text().splitlines()]
    requests = [{**one, "lines": True} for one in requests[::len(requests) // 50]]
    text = {file.name: ["", *map(str.strip, file.read_text().split("\n"))]
            for file in [*sources, *sources[0].parent.glob("*.h")]}
    watch = [{"file": name, "all": True} for name in text]
    _, *replies = talk(work, watch, *requests)

    def places(entry, lines):
        return {(watch[entry]["file"], line) for line in lines}

    code, loading, heads = set(), set(), set()
    for item in replies[0]["code"]:
        code |= places(item["file"], item.get("lines", []))
        loading |= places(item["file"], item.get("loading", []))
        for _, first, _ in item.get("functions", []):
            heads |= places(item["file"], range(first - 3, first))
    for one, reply in zip(requests, replies):
        assert talk(work, None, one, program="./counted")[1] == without_lines(reply)
        counts = gcov_counts(work.folder)
        told = loading.union(*(places(entry, lines) for _, entry, *lines in reply["lines"]))
        statements = {(file, line) for file, line in counts
                      if not PUNCTUATION.fullmatch(text[file][line])} - (heads - code)
        differing = {place for place in statements & code if counts[place] != (place in told)}
        assert [(*place, text[place[0]][place[1]], place in told) for place in differing] == []
    # clang has no instruction for the `break` that ends a switch.
    assert [(file, line) for file, line in statements - code
            if text[file][line:line + 2] != ["break;", "}"] or compiler == "gcc"] == []
