"""What the conformance suite cannot see of the GDScript kit: frames, a fresh world, exact numbers
and script errors; and its starter under the commands."""

import math
import random
import struct
import subprocess
import textwrap

import pytest

from games import Game
from harness import ENVIRONMENT
from kits import ask, converse, new_project

pytestmark = [pytest.mark.plain_build, pytest.mark.needs("godot3-server")]


def serving(work, rule, rest="", options="{}"):
    """Makes the starter's engine one whose rule "r" has this body, and returns its command."""
    _, command = new_project(work.folder, "godot3-server")
    work.write("engine.gd", "\n".join([
        "extends Node", "func _ready():",
        f'    preload("ruletrace.gd").serve(self, "game", {{"r": "r"}}, {options})',
        "func r(given, play):", textwrap.indent(textwrap.dedent(rule), "    "),
        textwrap.dedent(rest)]).encode())
    return command


def outcomes(reply):
    assert "error" not in reply, reply["error"]
    return [step["outcome"] for step in reply["steps"]]


def quiet_replies(work, command, *requests):
    _, replies, log = converse(work, command, *requests)
    assert b"SCRIPT ERROR" not in log and b"leaked" not in log, log.decode()
    return replies


# ---- Values ----

def test_every_double_comes_back_exactly(work):
    source = random.Random(1)
    patterns = [source.getrandbits(64) for _ in range(600)]
    patterns += [source.getrandbits(source.randint(1, 53)) for _ in range(60)]  # the subnormals
    numbers = [*filter(math.isfinite, struct.unpack("660d", struct.pack("660Q", *patterns))),
               *(source.uniform(-1, 1) * 10**source.randint(-4, 17) for _ in range(2000)),
               *(source.randrange(-2**bits, 2**bits) / 2**power  # few bits, as in a vector
                 for bits in range(1, 46) for power in range(bits, 48)),
               *(near for power in range(-1074, 1024, 37) for near in (
                   2.0**power, math.nextafter(2.0**power, 0), math.nextafter(2.0**power, 9e999)))]
    # The bits show that reading and writing are each right, and not only the two together.
    command = serving(work, """
        var buffer = StreamPeerBuffer.new()
        var bits = []
        for number in given["x"]:
            buffer.put_double(number)
        buffer.seek(0)
        for number in given["x"]:
            bits.append(buffer.get_64())
        return {"x": given["x"], "bits": bits}
    """)
    [outcome] = outcomes(ask(work, command, given={"x": numbers}))
    assert outcome["bits"] == [struct.unpack("q", struct.pack("d", x))[0] for x in numbers]
    assert outcome["x"] == numbers


def test_integers_and_floats_keep_their_kinds_and_texts_their_characters(work):
    given = {"whole": [0, -7, 2**31, 2**63 - 1, -2**63], "real": [2.0, -0.0, 1e18, 0.5],
             "text": ['1.5e3 \\" 2.5', "\\", "\\u0000", 'NodePath("1")', "\x0b\x1f", "true"]}
    [outcome] = outcomes(ask(work, serving(work, "return given"), given=given))
    assert repr(outcome) == repr(given)


def test_vectors_are_lists_and_may_be_chosen(work):
    command = serving(work, """
        var way = play.choose("way", [Vector2(1, 0), Vector2(0, -1)])
        var bytes = Marshalls.base64_to_raw("AQI=")
        return {"way": way * 2, "place": Vector3(0.5, 1, 2), "bytes": bytes}
    """)
    assert outcomes(ask(work, command, steps=[{"way": [0, -1]}])) == [
        {"way": [0, -2], "place": [0.5, 1, 2], "bytes": [1, 2]}]


def test_the_stand_in_has_the_calls_of_a_generator(work):
    command = serving(work, """
        var dice = play.generator("d")
        var before = dice.state
        var first = [dice.randi(), dice.randf_range(2.0, 4.0), dice.randi_range(9, 7)]
        dice.state = before
        var again = [dice.randi(), dice.randf_range(2.0, 4.0), dice.randi_range(9, 7)]
        dice.randomize()
        return {"first": first, "again": again, "index": dice.rand_weighted([1, 0, 3]),
                "normal": dice.randfn(10.0, 2.0)}
    """)
    reply = ask(work, command, forced=[[0, "d", n, value] for n, value in enumerate(
        [2**32 - 1, 2**51, 8, 1, 2**52, 0])])
    assert outcomes(reply) == [{
        "first": [2**32 - 1, 2.5, 8], "again": [2**32 - 1, 2.5, 8], "index": 2,
        "normal": pytest.approx(10 + 2 * math.sqrt(2 * math.log(2)))}]
    assert reply["steps"][0]["draws"][3] == ["d", 0, 3, 1, [1]]


WRONG_CALLS = {
    'play.outcome({"x": self})': "in an outcome, ",
    "play.outcome({1: 2})": "the key 1 is not text",
    "play.outcome([])": "an outcome is a Dictionary",
    'play.outcome({"x": [INF]})': "inf is not JSON",
    'given["a"] = given; given["b"] = given; play.outcome(given); given.clear()': "64 deep",
    'play.roll("d", 0.5, 6)': 'the roll "d" needs whole numbers',
    "play.roll(7, 1, 6)": "the label of a roll is a String",
    'play.choose("m", [1], {"weight": [1]})': 'the choice "m" takes either',
    'play.choose("m", [1], {"bot": "absent"})': "name of a method, not absent",
    'play.state("absent")': "name of a method, not absent",
    'play.add_scene("res://absent.tscn")': "cannot load the scene res://absent.tscn",
    "play.frames(0)": "a whole number from 1, not 0",
    "play.frames(2)": "did not wait for them",
    'play.frames(2); play.after_frames(1, "r")': "did not wait for them",
}


def test_a_wrong_call_is_a_crash_that_names_its_cause(work):
    command = serving(work, "".join(f'if given.get("case") == {number}:\n    {call}\n'
                                    for number, call in enumerate(WRONG_CALLS)))
    *replies, nul, sound = quiet_replies(
        work, command, *({"given": {"case": number}} for number in range(len(WRONG_CALLS))),
        {"given": {"text": "a\0b"}}, {"given": {"case": -1}})
    for reply, cause in zip(replies, WRONG_CALLS.values()):
        assert cause in reply["error"]
    assert "U+0000" in nul["error"] and outcomes(sound) == [{}]


# ---- Frames, and the world ----

COUNTER = """
    extends Node
    var ticks = 0
    var frames = 0
    var presses = 0
    var seconds = 0.0
    func _physics_process(_delta):
        ticks += 1
        presses += int(Input.is_action_just_pressed("ui_up"))
    func _process(delta):
        frames += 1
        seconds += delta
"""


def test_a_rule_waits_for_just_so_many_frames(work):
    command = serving(work, """
        var game = play.add_scene(load("res://counter.gd").new())
        while play.next_step():
            play.choose("move", ["press"])
            Input.action_press("ui_up")
            yield(play.frames(2), "completed")
            Input.action_release("ui_up")
            yield(play.frames(play.step["frames"]), "completed")
            play.outcome({"x": [game.ticks, game.frames, game.presses, round(game.seconds * 60)]})
    """)
    work.write("counter.gd", COUNTER)
    game = {"steps": [{"frames": 1}, {"frames": 600}]}
    first, refused, again = quiet_replies(
        work, command, game, {"steps": [{"frames": 1}, {"move": "dance"}, {}]}, game)
    assert outcomes(first) == [{"x": [3, 3, 1, 3]}, {"x": [605, 605, 2, 605]}] and again == first
    assert "dance" in refused["rejected"] and len(refused["steps"]) == 1


def test_a_refused_rule_does_not_wake_in_the_next_game(work):
    command = serving(work, """
        var game = play.add_scene(Node2D.new())
        play.choose("move", ["wait"])
        yield(get_tree().create_timer(0.5), "timeout")
        return {"place": game.position}
    """)
    refused, played = quiet_replies(work, command, {"steps": [{"move": "dance"}]}, {})
    assert "dance" in refused["rejected"] and outcomes(played) == [{"place": [0, 0]}]


def test_nothing_of_a_game_reaches_the_next(work):
    command = serving(work, """
        var tree = get_tree()
        var ball = RigidBody2D.new()
        var ball_3d = RigidBody.new()
        tree.root.add_child(ball)
        add_child(ball_3d)
        yield(play.frames(20), "completed")
        play.outcome({
            "fallen": [ball.position.y, ball_3d.transform.origin.y],
            "held": Input.is_action_pressed("ui_up"),
            "nodes": tree.get_node_count(), "ticks": [Counter.ticks, Counter.seconds],
            "bank": [Bank.gold, Bank.coins, Bank.starts, Bank.get_node("Timer").time_left]})
        Bank.gold += 1
        Bank.coins.append(1)
        Bank.add_child(Node.new())
        tree.create_timer(0.2).connect("timeout", Bank, "pay")
        Input.action_press("ui_up")
        Physics2DServer.area_set_param(tree.root.world_2d.space, 0, 5.0)  # its gravity
        PhysicsServer.area_set_param(tree.root.world.space, 0, 5.0)
        tree.change_scene("res://arena.tscn")
        tree.paused = true
        Engine.time_scale = 3
    """)
    work.write("counter.gd", COUNTER)
    work.write("bank.gd", """
        extends Node
        export var gold = 0
        var coins = []
        var starts = 0
        func _ready():
            starts += 1
        func pay():
            gold += 100
    """)
    work.write("bank.tscn", """
        [gd_scene load_steps=2 format=2]
        [ext_resource path="res://bank.gd" type="Script" id=1]
        [node name="Bank" type="Node"]
        script = ExtResource( 1 )
        gold = 7
        [node name="Timer" type="Timer" parent="."]
        wait_time = 0.25
        autostart = true
        [connection signal="timeout" from="Timer" to="." method="pay"]
    """)
    work.write("web.gd", "extends HTTPRequest  # which has a child of the engine's own\n")
    work.write("project.godot", """
        [autoload]
        Counter="*res://counter.gd"
        Bank="*res://bank.tscn"
        Web="*res://web.gd"
    """)
    first, *others = quiet_replies(work, command, *[{}] * 4)
    [outcome] = outcomes(first)
    assert outcome["fallen"][0] > 1 and outcome["fallen"][1] < -0.1 and not outcome["held"]
    assert outcome["bank"][:3] == [107, [], 1] and outcome["ticks"][0] == 20
    assert others == [first] * 3


def test_an_autoload_that_is_kept_does_not_start_again(work):
    command = serving(work, 'Counter.presses += 1\nreturn {"games": Counter.presses}',
                      options='{"keep": ["Counter"]}')
    work.write("counter.gd", COUNTER)
    work.write("project.godot", '[autoload]\nCounter="*res://counter.gd"\n')
    first, second = quiet_replies(work, command, {}, {})
    assert outcomes(first) + outcomes(second) == [{"games": 1}, {"games": 2}]


@pytest.mark.parametrize("options, repeats", [('{"dice": "own"}', True), ("{}", False)])
def test_godots_generator_is_seeded_only_for_own_dice(work, options, repeats):
    """Otherwise a roll that the kit cannot see would pass for a certain outcome."""
    command = serving(work, 'return {"x": randi()}', options=options)
    first, other, again = quiet_replies(work, command, {}, {"seed": "f" * 16}, {})
    assert first != other and (first == again) == repeats


# ---- What goes wrong ----

@pytest.mark.parametrize("old, new, said", [
    ("--fixed-fps 60", "--fixed-fps 30", "start Godot with --fixed-fps 60"),
    ("tcp:exec", "exec", "give this command to ruletrace as tcp:COMMAND"),
    ('"duel"}', '"dual"}', "no method is named dual"),
    ("func duel", "fun duel", "SCRIPT ERROR"),
])
def test_an_engine_that_cannot_start_says_why(work, old, new, said):
    work.run("init", "--lang", "gdscript")
    for name in "godot.sh", "ruletrace.yaml", "engine.gd":
        work.write(name, (work.folder / name).read_text().replace(old, new).encode())
    assert said in work.refused("check")


@pytest.fixture
def game(tmp_path):
    game = Game(tmp_path / "my game", language="gdscript")
    game.edit("corpus/duel.yaml", "count: 400", "count: 10")
    game.edit("corpus/duel.yaml", "count: 20", "count: 2")
    game.commit()
    return game


def test_a_script_error_that_changes_no_outcome_fails(game):
    game.edit("arena.gd", "is_striking = true", "is_striking = true\n\tif hp == 5: dice.absent()")
    said = game.run("check", "golden", status=1).stdout
    assert "SCRIPT ERROR" in said and "odds-of-a-kill-after-a-hit" in said


# ---- The starter ----

def test_the_starter_passes_and_has_exact_odds(game):
    game.run("doctor")
    assert all(case["exact"] for case in game.json("check", "golden", "-j", 2)["cases"])
    odds = game.json("odds", "duel", "--given", "{hp: 5}", "--steps", "[{move: strike}]",
                     "--of", "hp = 0")
    assert [value["chance"] for value in odds["of"][0]["values"]] == ["3/4", "1/4"]


def test_bisect_blames_a_change_to_a_scene_and_no_comment(game):
    old = game.git("rev-parse", "HEAD")
    game.edit("arena.tscn", "Vector2( 80, 0 )", "Vector2( 800, 0 )")
    game.commit()
    out_of_reach = game.git("rev-parse", "HEAD")
    game.edit("arena.gd", "# The game", "# The whole game")
    game.commit()
    result = game.json("bisect", old, "HEAD", "--golden", "golden", "--only", "duel/sure-hit")
    assert [change["revision"] for change in result["changes"]] == [out_of_reach]


def test_a_comment_is_no_change_but_a_line_of_a_text_is(game):
    game.write("sign.gd", 'var text = "north\n# 1"\n')
    game.commit()
    game.edit("arena.gd", "# The game", "# The whole game")
    game.edit("sign.gd", "# 1", "# 2")
    game.edit("ruletrace.gd", "const MAX_DEPTH = 64", "const MAX_DEPTH = 63")
    [change] = game.json("diff", "git:main", "--effort", 0.1)["code"]
    assert (change["file"], change["line"]) == ("sign.gd", 2)


def test_assets_are_imported_once_and_again_when_they_change(game):
    def picture(width):
        game.write("sword.svg", f'<svg width="{width}" height="2"></svg>')

    def width():
        return game.json("play", "duel", "--steps", 1)["played"][0]["outcome"]["hp"]

    game.edit("engine.gd", "arena.hp}", 'load("res://sword.svg").get_width()}')
    picture(3)
    game.write("sword.svg.import", '[remap]\nimporter="texture"\n')
    assert width() == 3 and "project.godot" not in game.git("status", "--short")
    stamp = game.folder / ".import/ruletrace-imported"
    imported_at = stamp.stat().st_mtime_ns
    subprocess.run(["sh", "godot.sh", "import"], cwd=game.folder, env=ENVIRONMENT, check=True)
    assert stamp.stat().st_mtime_ns == imported_at
    picture(5)
    assert width() == 5
