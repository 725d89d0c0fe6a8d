# The engine of the conformance suite. docs/new-kit.md says what it must do.
extends Node

const Ruletrace = preload("ruletrace.gd")

var played
var results
var in_hand  # the play
var bot_call
var pool_call


func _ready():
	var dice = "own" if OS.get_environment("OWN_DICE") != "" else null
	var rules = {"once@2e": "once", "script": "follow", "bots": "follow", "pools": "follow",
			"stand-in": "swing"}
	Ruletrace.serve(self, "conformance", rules, {"version": "1.0", "dice": dice})


func once(_given, play):
	return {"x": play.roll("d", 1, 6)}


func swing(_given, play):
	var random = play.generator("swing")
	return {"x": [random.randi_range(3, 8), random.randi_range(0, 3), random.randf()]}


func follow(given, play):
	in_hand = play
	played = given.get("played", 0)
	play.state("save")
	results = []
	perform_all(given.get("calls", []), play)
	while play.next_step():
		results = []
		perform_all(play.step["calls"], play)
		played += 1
		var is_last = play.step.get("last")
		if not play.step.get("silent"):
			play.outcome({"results": results})
		if is_last:
			return


func save():
	return {"played": played}


func bot(options):
	var asked = bot_call
	perform_all(asked["bot"], in_hand)
	return options[asked["index"]] if asked["index"] < options.size() else "no option"


func perform_all(calls, play):
	for each in calls:
		var result = perform(each, play)
		results.append(result)


func choose(asked, play):
	var chooser = {}
	if asked.has("weights"):
		chooser["weights"] = asked["weights"]
	if asked.has("bot"):
		chooser["bot"] = "bot"
		bot_call = asked
	return play.choose(asked["text"], asked["value"], chooser)


func echo(value = null):
	perform_all(pool_call["calls"], in_hand)
	return value


func add(items, item = 1):
	items.append(item)
	return items


func sum(n, hi):
	var text = pool_call["text"]
	return 0 if n == 0 else in_hand.roll(text, 1, hi) + in_hand.pool(text, "sum", [n - 1, hi])


func misuse(argument = null):
	if pool_call["call"] == "pool-outcome":
		in_hand.outcome({})
	return NAN if argument == null else 0


func pool(asked, play):
	var text = asked["text"]
	pool_call = asked
	match asked["call"]:
		"pool":
			return play.pool(text, "echo", [asked["value"]] if asked.has("value") else [])
		"pool-list":
			return add(play.pool(text, "add", [[]]), 2)
		"pool-sum":
			return play.pool(text, "sum", [asked["n"], asked["hi"]])
	play.pool(text, "misuse", [NAN] if asked.get("n") == 1 else [])
	return null


func perform(asked, play):
	var text = asked["text"]
	match asked["call"]:
		"roll":
			return play.roll(text, asked["lo"], asked["hi"])
		"chance":
			return play.chance(text, asked["n"], asked["d"])
		"pick", "pick-decimal":
			return play.pick(text, asked["weights"])
		"choose":
			return choose(asked, play)
		"pool", "pool-list", "pool-sum", "pool-nan", "pool-outcome":
			return pool(asked, play)
		"seed":
			return "%08x%08x" % [Ruletrace.Dice.upper(play.seed), play.seed & Ruletrace.Dice.LOWER]
		"nan":
			return NAN
		"note":
			play.note(text)
		"print":
			printraw(text)
		"reject":
			play.reject(text)
		"fail", "fail-elsewhere":
			play.fail(text)
	return asked.get("value")
