# The ruletrace engine kit for Godot 3 (from 3.2) and Godot 4: makes a game speak the protocol.
#
# A rule is one function, called once for each scenario. It gives an outcome for each step:
#
#     const Ruletrace = preload("ruletrace.gd")
#
#     func _ready():
#         Ruletrace.serve(self, "my-game", {"duel": "duel"}, {"version": "0.1.0"})
#
#     func duel(given, play):
#         var arena = play.add_scene("res://arena.tscn")
#         while play.next_step():
#             arena.strike(play.roll("damage", 1, 6))
#             await play.frames(8)  # in Godot 3: yield(play.frames(8), "completed")
#             play.outcome({"hp": arena.hp})
#
# A rule may also return its last outcome, or its only one. Wherever the kit takes a function, that
# is the name of a method of the node that serves, a Callable in Godot 4, or a FuncRef in Godot 3.
#
# Both versions must parse this file. What only one of them knows stands in the two texts below,
# which have the same functions, and of which one is compiled at the start.
# In Godot 3.2, float(), min() and max() keep only 32 bits of a float, so they are not used.

const GODOT_3 = """
func join(texts, between): return PoolStringArray(texts).join(between)
func to_bytes(text): return text.to_utf8()
func parse(text): return str2var(text)
func plain(value): return Array(value) if typeof(value) > TYPE_ARRAY else null
func instantiate(scene): return scene.instance()
func ticks_per_second(): return Engine.iterations_per_second
func awaitable(wait): return wait
func connection_status(peer): return peer.get_status()
func on_physics_frame(tree, target, method): return tree.connect('physics_frame', target, method)
func renew_worlds(viewport):
	viewport.world_2d = World2D.new()
	viewport.world = World.new()
func added_children(node):
	var bare = ClassDB.instance(node.get_class())
	var children = node.get_children()
	for _internal in bare.get_child_count(): children.pop_front()
	bare.free()
	return children
func connected_method(connection): return connection.method_name
func disconnect_from(node, connection):
	connection.source.disconnect(connection.signal_name, node, connection.method_name)
func bind(host, given):
	var function = funcref(host, given) if given is String and host.has_method(given) else given
	return function if function is FuncRef else null
func invoke(function, arguments):
	var a = arguments
	if a.size() == 4: return function.call_func(a[0], a[1], a[2], a[3])
	if a.size() == 3: return function.call_func(a[0], a[1], a[2])
	if a.size() == 2: return function.call_func(a[0], a[1])
	return function.call_func(a[0]) if a.size() == 1 else function.call_func()
func start(function, arguments, play):
	var result = invoke(function, arguments)
	if result is GDScriptFunctionState: result.connect('completed', play, '_on_return')
	else: play._on_return(result)
"""

const GODOT_4 = """
func join(texts, between): return between.join(PackedStringArray(texts))
func to_bytes(text): return text.to_utf8_buffer()
func parse(text): return str_to_var(text)
func plain(value):
	if value is StringName: return String(value)
	if value is Vector2i: return [value.x, value.y]
	if value is Vector3i: return [value.x, value.y, value.z]
	return Array(value) if typeof(value) > TYPE_ARRAY else null
func instantiate(scene): return scene.instantiate()
func ticks_per_second(): return Engine.physics_ticks_per_second
func awaitable(wait): return wait.completed
func connection_status(peer):
	peer.poll()
	return peer.get_status()
func on_physics_frame(tree, target, method):
	return tree.physics_frame.connect(Callable(target, method))
func renew_worlds(viewport):
	var _left = [viewport.world_2d, viewport.world_3d]  # which must outlast the change
	viewport.world_2d = World2D.new()
	viewport.world_3d = World3D.new()
	var size = 'display/window/size/viewport_'  # with no window, it would be 64 by 64
	var width = ProjectSettings.get_setting(size + 'width')
	viewport.size = Vector2i(width, ProjectSettings.get_setting(size + 'height'))
func added_children(node): return node.get_children()
func connected_method(connection): return connection['callable'].get_method()
func disconnect_from(_node, connection): connection['signal'].disconnect(connection['callable'])
func bind(host, given):
	var function = Callable(host, given) if given is String or given is StringName else given
	return function if function is Callable and function.is_valid() else null
func invoke(function, arguments):
	var a = arguments
	if a.size() == 4: return function.call(a[0], a[1], a[2], a[3])
	if a.size() == 3: return function.call(a[0], a[1], a[2])
	if a.size() == 2: return function.call(a[0], a[1])
	return function.call(a[0]) if a.size() == 1 else function.call()
func start(function, arguments, play):
	if arguments.size() == 2: play._on_return(await function.call(arguments[0], arguments[1]))
	else: play._on_return(await function.call(arguments[0]))
"""

const MAX_INT = 9223372036854775807
const MAX_SPAN = 1 << 53  # of a roll, and of a sum of weights
const MAX_DRAWS = 2000000
const MAX_DEPTH = 64
const MAX_ARGUMENTS = 4  # of `invoke`, since a call with an Array hides a mistake in their number
const EXACT_FORMAT = "%.16f"  # from 1 on, where it gives 17 digits; Godot 3 has no more decimals
const MOST_CACHED = 4096  # texts or lists of options, after which a cache starts again


# Connects to ruletrace, and answers its requests until they end. Then the program quits.
# `host` is a node in the tree. `rules` holds each rule under its name, or under NAME@EDITION.
# `options` may have:
#   "version"
#   "dice": "own"  for a game that calls randi() and its kin, which each scenario's seed then seeds
#   "keep": [...]  the autoloads that no game changes, and that need not start again for each
static func serve(host, game_name, rules, options = {}):
	var source = GDScript.new()
	source.source_code = GODOT_3 if Engine.get_version_info()["major"] < 4 else GODOT_4
	source.reload()
	var server = Server.new()
	host.add_child(server)
	server.start(source.new(), game_name, rules, options)


# Exact conversion between doubles and decimal text, which Godot's own calls do not give.
# A long number is a list of limbs of 30 bits, with the least significant first.
class Decimal:
	const LIMB_BITS = 30
	const LIMB = 1 << 30
	const BILLION = 1000000000  # the greatest power of ten below a limb
	const MILLION = 1000000
	const SHORT_SCALE = 1 << 39  # a fraction of so few bits times a million is not rounded
	const LEAST_EXPONENT = -1074  # of a double's last bit
	const SURE_DIGITS = 18  # so many tell a double from its neighbours, even when cut off

	# Returns what overflows the last limb.
	static func multiply(limbs, factor, carry):
		for i in limbs.size():
			carry += limbs[i] * factor
			limbs[i] = carry & (LIMB - 1)
			carry = carry >> LIMB_BITS
		return carry

	static func grow(limbs, factor, addend):
		var carry = multiply(limbs, factor, addend)
		if carry > 0:
			limbs.append(carry)

	# Returns the remainder.
	static func divide(limbs, divisor):
		var rest = 0
		for i in range(limbs.size() - 1, -1, -1):
			rest = rest * LIMB + limbs[i]
			limbs[i] = rest / divisor
			rest = rest % divisor
		if limbs.back() == 0:
			limbs.pop_back()
		return rest

	static func limbs_of(fraction):
		var limbs = []
		while fraction > 0.0:
			fraction *= LIMB
			limbs.push_front(int(fraction))
			fraction -= limbs[0]
		return limbs

	static func nine_digits(group):
		return str(BILLION + group).substr(1, 9)

	static func write_whole(size):
		var count = 0
		while size >= 1.0:
			size /= LIMB
			count += 1
		var limbs = limbs_of(size)
		while limbs.size() < count:
			limbs.push_front(0)
		var digits = ""
		while limbs.size() > 0:
			digits = nine_digits(divide(limbs, BILLION)) + digits
		return digits.lstrip("0")

	static func write_fraction(size):
		var limbs = limbs_of(size)
		var digits = ""
		while digits.lstrip("0").length() < SURE_DIGITS:
			digits += nine_digits(multiply(limbs, BILLION, 0))
		return digits.rstrip("0")

	# For a finite number that is below 1 in size, or whole.
	static func write(number):
		if number == 0.0:
			return "-0.0" if atan2(number, -1.0) < 0.0 else "0.0"
		var size = abs(number)
		var units = size * SHORT_SCALE
		if size < 1.0 and size * MILLION >= 1.0 and units == floor(units):  # as in most vectors
			return EXACT_FORMAT % (number * MILLION) + "e-6"
		var text = "0." + write_fraction(size) if size < 1.0 else write_whole(size) + ".0"
		return "-" + text if number < 0.0 else text

	# The double nearest to limbs * 2^exponent. `is_above` says that the true number is a bit more.
	static func nearest(limbs, exponent, is_above):
		var bits = 0  # which are 53 and one to round by
		var at = limbs.size() * LIMB_BITS
		while bits < MAX_SPAN and exponent + at >= LEAST_EXPONENT:
			at -= 1
			bits *= 2
			if at >= 0:
				bits += (limbs[at / LIMB_BITS] >> (at % LIMB_BITS)) & 1
				limbs[at / LIMB_BITS] &= (1 << (at % LIMB_BITS)) - 1
		is_above = is_above or limbs.count(0) < limbs.size()
		var rounds_up = (bits & 1) == 1 and (is_above or (bits & 2) == 2)
		var power = exponent + at + 1  # in two parts, since pow() may flush tiny results to zero
		return ((bits >> 1) + int(rounds_up)) * pow(2.0, power / 2) * pow(2.0, power - power / 2)

	static func read_float(digits, power):
		var limbs = []
		for digit in digits:
			grow(limbs, 10, int(digit))
		if limbs.size() == 0:
			return 0.0
		var spare = 0 if power >= 0 else 3 - power / 9  # limbs, so that division leaves 54 bits
		for _i in spare:
			limbs.push_front(0)
		var is_above = false
		for _i in range(power, 0):
			is_above = divide(limbs, 10) > 0 or is_above
		for _i in range(0, power):
			grow(limbs, 10, 0)
		return nearest(limbs, -spare * LIMB_BITS, is_above)

	# An integer if the text has that form and fits 64 bits, and otherwise a float.
	static func read(text):
		var is_negative = text.begins_with("-")
		var digits = text.trim_prefix("-")
		var most = "9223372036854775808" if is_negative else "9223372036854775807"
		if digits.lstrip("0123456789") == "" and digits.length() <= most.length():
			if digits.length() < most.length() or digits <= most:
				var whole = 0
				for digit in digits:
					whole = whole * 10 - int(digit)
				return whole if is_negative else -whole
		var parts = digits.to_lower().split("e")
		var power = int(parts[1]) if parts.size() > 1 else 0
		if parts[0].find(".") >= 0:
			power -= parts[0].length() - 1 - parts[0].find(".")
		return read_float(parts[0].replace(".", ""), power) * (-1.0 if is_negative else 1.0)


# Godot's own JSON rounds what it writes, and reads every number as a float.
class Json:
	# The tokens of a rank, in the order that the protocol gives to options.
	enum Token { END, NOTHING, NO, YES, NUMBER, ABOVE_INTEGERS, TEXT, LIST, MAP }

	const PUNCTUATION = "[]{},: "
	const SAFE_LENGTH = 18  # an integer of so few characters fits 64 bits

	var problem = ""  # why the last value could not be written; whoever reads it clears it
	var _godot
	var _quoted = {}

	func _init(godot):
		_godot = godot

	static func has_nul(line):
		return line.replace("\\\\", "").find("\\u0000") >= 0

	# Godot's reader of variants takes JSON, and is exact but for long or decimal numbers. Those
	# pass through it as text inside a NodePath, which no JSON value becomes.
	func read(line):
		var unescaped = line.replace("\\\\", "\\u005c").replace('\\"', "\\u0022")
		var pieces = Array(unescaped.split('"'))
		var has_marks = false
		for i in range(0, pieces.size(), 2):  # those outside of texts
			if _may_be_inexact(pieces[i].lstrip(PUNCTUATION)):
				var marked = _mark(pieces[i])
				has_marks = has_marks or marked != pieces[i]
				pieces[i] = marked
		var value = _godot.parse(_godot.join(pieces, '"') if has_marks else line)
		if has_marks and value is Dictionary:
			_read_marked(value)
		return value

	static func _may_be_inexact(text):
		return text.length() > SAFE_LENGTH or text.find(".") >= 0 or text.findn("e") >= 0

	func _mark(piece):
		var items = Array(piece.split(","))
		for i in items.size():
			var word = items[i].lstrip(PUNCTUATION).rstrip(PUNCTUATION)
			if _may_be_inexact(word) and word != "true" and word != "false":
				items[i] = items[i].replace(word, 'NodePath("' + word + '")')
		return _godot.join(items, ",")

	func _read_marked(holder):
		for key in holder.keys() if holder is Dictionary else range(holder.size()):
			var item = holder[key]
			if item is NodePath:
				holder[key] = Decimal.read(str(item))
			elif item is Array or item is Dictionary:
				_read_marked(item)

	func quote(text):
		if _quoted.has(text):
			return _quoted[text]
		var escaped = text.replace("\\", "\\\\").replace('"', '\\"')
		if escaped.strip_escapes() != escaped:
			for code in range(1, 32):
				escaped = escaped.replace(char(code), "\\u%04x" % code)
		if _quoted.size() == MOST_CACHED:
			_quoted.clear()
		_quoted[text] = '"' + escaped + '"'
		return _quoted[text]

	func list(texts):
		return "[" + _godot.join(texts, ",") + "]"

	# A value of one of Godot's further types as text or a list, or else null.
	func plain(value):
		if value is Vector2:
			return [value.x, value.y]
		if value is Vector3:
			return [value.x, value.y, value.z]
		return _godot.plain(value)

	# A float has a point even if it is whole, so that it loads from a state as a float.
	func write(value, depth = 0):
		if value is float:
			if abs(value) >= 1.0 and abs(value) < MAX_SPAN:
				return EXACT_FORMAT % value
			if is_nan(value) or is_inf(value):
				return _refuse(str(value, " is not JSON"))
			return Decimal.write(value)
		if value is int:
			return str(value)
		if value is Vector2:
			return "[" + write(value.x) + "," + write(value.y) + "]"
		if value is Dictionary or value is Array:
			if depth > MAX_DEPTH:
				return _refuse(str("a value is nested more than ", MAX_DEPTH, " deep"))
			if problem != "":  # which ends the walk of a value that holds itself
				return "null"
			return _write_list(value, depth) if value is Array else _write_map(value, depth)
		if value is String:
			return quote(value)
		if value is bool:
			return "true" if value else "false"
		if typeof(value) == TYPE_NIL:
			return "null"
		var other = plain(value)
		return _refuse(str(value) + " is not JSON") if other == null else write(other, depth)

	func _write_list(items, depth):
		var texts = []
		for item in items:
			texts.append(write(item, depth + 1))
		return "[" + _godot.join(texts, ",") + "]"

	func _write_map(fields, depth):
		var texts = []
		for key in fields:
			var quoted = _quoted.get(key)
			if quoted == null:
				var text = key if key is String else plain(key)
				if not (text is String):
					return _refuse(str("the key ", key, " is not text"))
				quoted = quote(text)
			texts.append(quoted + ":" + write(fields[key], depth + 1))
		return "{" + _godot.join(texts, ",") + "}"

	func _refuse(why):
		if problem == "":
			problem = why
		return "null"

	# A flat list of tokens, for a value that could be written. Equal values have equal ranks.
	func rank(value, tokens):
		if value is String:
			tokens.append(Token.TEXT)
			tokens.append(value)
		elif value is int or value is float:
			var fits = value is int or (value >= -pow(2.0, 63) and value < pow(2.0, 63))
			tokens.append(Token.NUMBER if fits or value < 0 else Token.ABOVE_INTEGERS)
			tokens.append(int(value) if fits and int(value) == value else value)
		elif value is bool:
			tokens.append(Token.YES if value else Token.NO)
		elif value is Array:
			tokens.append(Token.LIST)
			for item in value:
				rank(item, tokens)
			tokens.append(Token.END)
		elif value is Dictionary:
			var keys = []
			for key in value:
				keys.append(str(key))
			keys.sort()
			tokens.append(Token.MAP)
			for key in keys:
				rank(value[key], rank(key, tokens))
			tokens.append(Token.END)
		elif typeof(value) == TYPE_NIL:
			tokens.append(Token.NOTHING)
		else:
			rank(plain(value), tokens)
		return tokens


# The options of a choice, sorted and without repeats. A place is an index into that order.
class Offer:
	var texts = []  # for each place
	var firsts = []  # for each place, the index of the first such option as the rule lists them
	var places = []  # for each option as the rule lists them
	var text = ""
	var _place_of_rank = {}

	func _init(json, options, written):
		var ranks = []
		for option in options:
			ranks.append(json.rank(option, []))
		for i in ranks.size():
			if not _place_of_rank.has(ranks[i]):
				_place_of_rank[ranks[i]] = 0
				firsts.insert(_place_for(ranks[i], ranks), i)
		for first in firsts:
			_place_of_rank[ranks[first]] = texts.size()
			texts.append(written[first])
		for rank in ranks:
			places.append(_place_of_rank[rank])
		text = json.list(texts)

	# Returns -1 for what is no option.
	func find(rank):
		return _place_of_rank.get(rank, -1)

	func _place_for(rank, ranks):
		var low = 0
		var high = firsts.size()
		while low < high:
			var middle = (low + high) >> 1
			var other = ranks[firsts[middle]]
			var at = 0
			while rank[at] == other[at]:  # no rank is the start of another
				at += 1
			if rank[at] < other[at]:
				high = middle
			else:
				low = middle + 1
		return low


# The dice function. Integers wrap as it needs, but Godot 4 refuses to shift a negative one.
class Dice:
	const LOWER = (1 << 32) - 1
	const N_OF_A_CHOICE = (1 << 32) - 1
	const BOT_SEED_MASK = 0x626f74  # "bot"
	# The specification's constants, as signed numbers.
	const GOLDEN = -7046029254386353131
	const FIRST_FACTOR = -4658895280553007687
	const SECOND_FACTOR = -7723592293110705685
	const FNV_BASIS = -3750763034362895579
	const FNV_PRIME = 1099511628211

	var _godot
	var _start
	var _by_label = {}

	func _init(godot, number):
		_godot = godot
		_start = mix(number + GOLDEN)

	static func mix(z):
		z = (z ^ ((z & MAX_INT) >> 30) ^ (1 << 33 if z < 0 else 0)) * FIRST_FACTOR
		z = (z ^ ((z & MAX_INT) >> 27) ^ (1 << 36 if z < 0 else 0)) * SECOND_FACTOR
		return z ^ ((z & MAX_INT) >> 31) ^ (1 << 32 if z < 0 else 0)

	static func upper(z):
		return ((z & MAX_INT) >> 32) | (1 << 31 if z < 0 else 0)

	# A number below `span`.
	func below(span, label, step, n):
		if not _by_label.has(label):
			var hashed = FNV_BASIS
			for byte in _godot.to_bytes(label):
				hashed = (hashed ^ byte) * FNV_PRIME
			_by_label[label] = mix(_start ^ hashed)
		var key = mix(_by_label[label] + step * (LOWER + 1) + n)
		var key1 = upper(key)
		if span < 1 << 31:  # then no product overflows
			return (key1 * span + (((key & LOWER) * span) >> 32)) >> 32
		var middle = key1 * (span & LOWER) + upper((key & LOWER) * (span & LOWER))
		var carry = (key & LOWER) * (span >> 32) + (middle & LOWER)
		return key1 * (span >> 32) + upper(middle) + (carry >> 32)


class Weights:
	# Whole weights whose sum is 1 to 2^53, or else text that says what is wrong with these.
	static func whole(weights):
		var has_decimals = false
		for weight in weights:
			if not (weight is int or weight is float) or not (weight >= 0) or is_inf(weight):
				return "has a weight that is negative or not finite"
			has_decimals = has_decimals or (weight is float and weight != floor(weight))
		var shares = []
		var total = 0
		for weight in scale_decimals(weights) if has_decimals else weights:
			if weight > MAX_SPAN or int(weight) > MAX_SPAN - total:
				return "has weights past 2^53"
			shares.append(int(weight))
			total += int(weight)
		if total == 0:
			return "has no positive weight"
		return shares

	# By the steps that the specification gives.
	static func scale_decimals(weights):
		var scale = 1.0
		while rounded(weights, scale) == null:
			scale /= 10.0
		while not is_exact(weights, scale) and rounded(weights, scale * 10.0) != null:
			scale *= 10.0
		var shares = rounded(weights, scale)
		var divisor = 0
		for share in shares:
			divisor = gcd(divisor, share)
		for i in shares.size():
			shares[i] /= divisor
		return shares

	# Returns null if the sum is not below 2^53.
	static func rounded(weights, scale):
		var shares = []
		var total = 0
		for weight in weights:
			var share = int(weight * scale + 0.5) if weight * scale < MAX_SPAN else MAX_SPAN
			shares.append(1 if share == 0 and weight > 0 else share)
			total += shares.back()
			if total >= MAX_SPAN:
				return null
		return shares

	static func is_exact(weights, scale):
		var shares = rounded(weights, scale)
		for i in shares.size():
			if shares[i] / scale != weights[i]:
				return false
		return true

	static func gcd(a, b):
		return a if b == 0 else gcd(b, a % b)

	static func sum(shares):
		var total = 0
		for share in shares:
			total += share
		return total

	# The index of the first share whose running sum is above `value`.
	static func index_above(shares, value):
		var index = 0
		while value >= shares[index]:
			value -= shares[index]
			index += 1
		return index


# A stand-in for a RandomNumberGenerator; see `generator` in Play.
#
# A seed stands for a sequence of fractions from 0 to 1, and each call scales the next to its range.
# Of a fraction, only as much is drawn as calls have needed: which of some equal cells it lies in.
class Generator:
	var _play
	var _label
	var _seed = 0
	var _sequence  # of fractions, once it can come again
	var _taken = 0

	func _init(play, label):
		_play = play
		_label = label

	func randi_range(from, to):
		return _roll(int(from), int(to)) if from <= to else _roll(int(to), int(from))

	func randi():
		return _roll(0, Dice.LOWER)

	func randf():
		return _roll(0, MAX_SPAN - 1) / (1.0 * MAX_SPAN)

	func randf_range(from, to):
		return from + self.randf() * (to - from)

	func randfn(mean = 0.0, deviation = 1.0):
		var radius = sqrt(-2.0 * log(1.0 - self.randf()))
		return mean + deviation * radius * cos(TAU * self.randf())

	func rand_weighted(weights):
		var shares = _play._shares("pick", _label, weights)
		if shares == null:
			return 0
		if _sequence == null:
			return _play.pick(_label, shares)
		return Weights.index_above(shares, _roll(0, Weights.sum(shares) - 1))

	func randomize():
		if _play._bot == null:
			_sequence = null

	func _get(property):
		if property == "seed":
			return _seed
		if property != "state":
			return null
		if _sequence == null:
			_sequence = []
			_taken = 0
		_play._generator_states.append([_sequence, _taken])
		return -_play._generator_states.size()

	func _set(property, value):
		if property != "seed" and property != "state":
			return false
		if _play._bot != null:
			return true
		if property == "state" and value < 0 and -value <= _play._generator_states.size():
			_sequence = _play._generator_states[-value - 1][0]
			_taken = _play._generator_states[-value - 1][1]
			return true
		_seed = int(value)
		if not _play._seeds.has(_seed):
			_play._seeds[_seed] = {"sequence": [], "step": _play._step_in_hand()}
		if _play._seeds[_seed]["step"] < _play._step_in_hand():
			_play._unsaved = "it seeds its generator again with a seed of an earlier step"
		_sequence = _play._seeds[_seed]["sequence"]
		_taken = 0
		return true

	func _roll(lo, hi):
		if _sequence == null or _play._bot != null:
			return _play.roll(_label, lo, hi)
		var span = hi - lo + 1
		var step = _play._finished.size()
		_taken += 1
		if _taken > _sequence.size():
			var value = _play.roll(_label, lo, hi)
			_sequence.append({"cell": value - lo, "cells": span, "step": step})
			return value
		var fraction = _sequence[_taken - 1]
		if fraction["step"] < step and _play._unsaved == "":
			_play._unsaved = "its generator gives values of an earlier step again"
		var parts = span / Weights.gcd(span, fraction["cells"])
		if parts > MAX_SPAN / fraction["cells"]:
			parts = MAX_SPAN / fraction["cells"]
		if parts > 1:
			fraction["cell"] = fraction["cell"] * parts + _play.roll(_label, 0, parts - 1)
			fraction["cells"] *= parts
		var offset = int(fraction["cell"] / (1.0 * fraction["cells"] / span))
		return lo + offset if offset < span else hi


# What a rule waits on. Freeing it releases a rule that will never go on.
class Wait:
	extends Object

	signal completed


# What a rule plays with. A draw's value depends on the seed, the step, the label and the count of
# earlier draws with that label in the step. A step ends when its outcome is given.
#
# GDScript has no exceptions. So once a step is refused or has failed, the scenario has stopped:
# calls return harmless values and report nothing, `next_step` is false, and a wait
# for `frames` never ends.
class Play:
	var step  # the input of the step in hand

	var _seed = 0
	var _server
	var _json
	var _request
	var _step_count
	var _dice
	var _offset = 0
	var _forced = {}
	var _preferred = {}
	var _saved_steps = {}
	var _save

	var _finished = []  # the text of each step that has its outcome
	var _lists = {"choices": [], "weights": [], "bots": [], "notes": [], "states": [], "pools": []}
	var _draws = []
	var _counts = {}
	var _chosen = {}
	var _draw_count = 0
	var _begun = -1  # the last step that the rule has asked for
	var _bot  # while one runs
	var _pools = []  # the names of those that are open
	var _wants_pools
	var _pool_marks = []  # of the step in hand
	var _seeds = {}  # that a generator was given
	var _generator_states = []
	var _unsaved = ""

	var _running = 0  # calls of the rule that have not returned
	var _wait = Wait.new()
	var _frames_left = 0
	var _after_frames
	var _ending  # once it has stopped, the fields of the reply that say how

	func _init(server, request):
		_server = server
		_json = server.json
		_request = request
		for digit in request["seed"].to_lower():
			_seed = _seed * 16 + "0123456789abcdef".find(digit)
		step = request["steps"][0]
		_step_count = request["steps"].size()
		_dice = Dice.new(server.godot, _seed)
		_offset = _optional("offset", 0)
		_wants_pools = _optional("pools", false)
		for pin in _optional("forced", []):
			_forced[[pin[0], pin[1], pin[2]]] = pin[3]
		for wish in _optional("preferred", []):
			_preferred[[wish[0], wish[1]]] = wish[2]
		for number in _optional("save", []):
			_saved_steps[number] = true

	# `play.seed` is an integer, for a generator of the game's own. Godot 3 lets no variable have
	# that name.
	func _get(property):
		return _seed if property == "seed" else null

	# Whether there is another step, whose input is then `step`. Give each its outcome first.
	func next_step():
		if _begun == _finished.size():
			fail("a step was left without an outcome")
		_begun = _finished.size()
		return _ending == null and _begun < _step_count

	# Ends the step in hand. The outcome is copied at once. A bot's is dropped.
	func outcome(fields):
		if _ending != null or _bot != null:
			return
		var at = _finished.size()
		if at == _step_count:
			fail("an outcome comes after the last step")
			return
		if _pools.size() > 0:
			_fail_in_pool("a step ends")
		var text = _write_map(fields, "an outcome")
		if _save != null and _saved_steps.has(at):
			_report("states", _write_map(_server.godot.invoke(_save, []), "a state"))
		if _ending != null:
			return
		if _draws.size() > 0:
			_finished.append('{"draws":' + _json.list(_draws) + ',"outcome":' + text + "}")
			_draws.clear()
			_counts.clear()
		else:
			_finished.append('{"outcome":' + text + "}")
		_list_pool_marks()
		_chosen.clear()
		if at + 1 < _step_count:
			step = _request["steps"][at + 1]

	# Refuses the step in hand, as for an illegal move. That is an ordinary result.
	func reject(reason):
		if _bot != null:
			fail(str("it refused the step: ", reason))
		elif _ending == null:
			if _draws.size() > 0:
				_finished.append('{"draws":' + _json.list(_draws) + "}")
				_list_pool_marks()
			_ending = '"rejected":' + _json.quote(str(reason)) + ',"steps":' + _json.list(_finished)

	# Reports that the game has gone wrong. That is a crash of this scenario.
	func fail(reason):
		if _ending != null:
			return
		if _bot != null:
			_report_bot()
			reason = str('the bot of the choice "', _bot["name"], '" failed: ', reason)
		_lists["pools"].clear()
		_ending = str('"error":', _json.quote(str(reason)), ',"step":', _step_in_hand())

	# A line of narration for this step. It is shown with examples, and never compared.
	func note(text):
		if _bot == null:
			_report("notes", _json.quote(str(text)))

	# `save` returns the `given` from which the game would go on after the step just played.
	# It is called only when ruletrace asks.
	func state(save):
		if _bot == null:
			_save = _bind(save, "play.state")

	# A whole number from `lo` to `hi`, both included.
	func roll(label, lo, hi):
		return _draw(label, _whole(lo, label), _whole(hi, label), "")

	# True `n` times in `d`. Exact odds follow two branches for it, and not `d`.
	func chance(label, n, d):
		n = _whole(n, label)
		d = _whole(d, label)
		return _draw(label, 0, d - 1, str(",[", n, "]") if n > 0 and n < d else ",[]") < n

	# An index into `weights`, in proportion to them. None is negative, and one is positive.
	func pick(label, weights):
		var shares = _shares("pick", label, weights)
		if shares == null:
			return 0
		var cuts = []
		var total = 0
		for share in shares:
			if share > 0 and total > 0:
				cuts.append(str(total))
			total += share
		return Weights.index_above(shares, _draw(label, 0, total - 1, "," + _json.list(cuts)))

	# Calls `function` with the items of `arguments`, and returns its result. Its dice must matter
	# only through that, which depends on the name, the arguments and those dice alone. All are JSON
	# values or vectors. Exact odds then follow one branch for each result. A pool makes no choice,
	# ends no step, and does not wait.
	func pool(name, function, arguments = []):
		var what = str('the pool "', name, '"')
		var bound = _bind(function, what)
		if not (arguments is Array) or arguments.size() > MAX_ARGUMENTS:
			fail(str(what, " takes an Array of up to ", MAX_ARGUMENTS, " arguments"))
			return null
		if bound == null:
			return null
		if _bot != null or _finished.size() == _step_count:
			return _server.godot.invoke(bound, arguments)
		if _wants_pools:
			_mark_pool(_json.quote(str(name)) + "," + _write(arguments, what))
		_pools.append(name)
		var result = _server.godot.invoke(bound, arguments)
		if typeof(result) == TYPE_OBJECT and result.is_class("GDScriptFunctionState"):
			_fail_in_pool("the rule waits")
		_pools.pop_back()
		if _wants_pools:
			_mark_pool(_write(result, what))
		return result

	# An object with the calls of a RandomNumberGenerator, whose draws are this scenario's and have
	# this label. The first use of a seed changes nothing, and after the same seed or state again
	# the same calls give the same values.
	func generator(label):
		return Generator.new(self, label)

	# A player's decision among the legal options, which are JSON values or vectors.
	# If the step's input has `name`, that is the choice, and one that is not among the options
	# refuses the step. Otherwise the pick is even, unless `chooser` has "weights", with a number
	# for each option, or "bot", a function that gets the options and returns one.
	func choose(name, options, chooser = {}):
		var offer = _offer(name, options, chooser)
		if offer == null:
			return options[0] if options is Array and options.size() > 0 else null
		if _bot != null or _ending != null:
			return options[offer.firsts[_draw_place(name, offer, chooser)]]
		if _pools.size() > 0:
			_fail_in_pool(str('the choice "', name, '" is made'))
			return options[0]
		if _chosen.has(name):
			fail(str('the choice "', name, '" is asked for twice in one step'))
		_chosen[name] = true
		var listed = offer.text
		var place = 0
		if step.has(name):
			place = offer.find(_json.rank(step[name], []))
			if place < 0:
				_report("choices", str(_json.quote(name), ",", listed, ",", _draws.size()))
				reject(name + ": " + _json.write(step[name]) + " is not among the options")
				return options[0]
		elif _preferred.size() > 0 and _preferred.has([_finished.size(), name]):
			place = offer.find(_json.rank(_preferred[[_finished.size(), name]], []))
			if place < 0:
				place = 0
			elif _request.get("brief"):
				listed = "[" + offer.texts[place] + "]"
		else:
			place = _settle(name, options, offer, {} if _request.get("even") else chooser)
		_report("choices",
				str(_json.quote(name), ",", listed, ",", _draws.size(), ",", offer.texts[place]))
		return options[offer.firsts[place]]

	# Makes a scene, which is a path, a PackedScene or a node, the tree's current one, and returns
	# its node. To set it up before its _ready runs, instantiate it yourself.
	func add_scene(scene):
		var made = load(scene) if scene is String else scene
		if made is PackedScene:
			made = _server.godot.instantiate(made)
		if not (made is Node):
			fail(str("cannot load the scene ", scene))
			return null
		var tree = _server.get_tree()
		tree.root.add_child(made)
		tree.current_scene = made
		return made

	# Lets `count` frames run, each with one tick of physics. The rule goes on at the start of the
	# next tick, before any _physics_process. In Godot 4, write `await play.frames(count)`, and in
	# Godot 3, `yield(play.frames(count), "completed")`.
	func frames(count = 1):
		if _bot != null:
			fail("a bot cannot wait for frames")
		elif _pools.size() > 0:
			_fail_in_pool("the rule waits")
		elif _frames_left > 0:
			fail("the rule asked for frames, and did not wait for them")
		elif not (count is int) or count < 1:
			fail(str("the frames to wait for are a whole number from 1, not ", count))
		_frames_left = count if _ending == null else 1
		return _server.godot.awaitable(_wait)

	# The same wait in a form that both versions read. Return after this call: the rule then goes on
	# in `function`, which gets this play.
	func after_frames(count, function):
		frames(count)
		_after_frames = _bind(function, "play.after_frames")

	func _start(function, arguments):
		_running += 1
		_server.godot.start(function, arguments, self)

	func _on_frame():
		if _ending != null or _frames_left == 0:
			return
		_frames_left -= 1
		if _frames_left > 0:
			return
		var function = _after_frames
		_after_frames = null
		if function == null:
			_wait.emit_signal("completed")
		else:
			_start(function, [self])

	func _on_return(last = null):
		_running -= 1
		if typeof(last) != TYPE_NIL:
			outcome(last)
		if _running > 0 or _after_frames != null:
			return
		if _frames_left > 0:
			fail("the rule asked for frames, and did not wait for them")
		if _finished.size() == 0:
			outcome({})
		if _draws.size() > 0 or _chosen.size() > 0:
			fail("the rule rolled or chose after its last outcome")
		if _ending == null:
			var tells_ending = _begun < _step_count and _saved_steps.has(_step_count - 1)
			var is_done = _finished.size() < _step_count or tells_ending
			_ending = '"steps":' + _json.list(_finished) + (',"done":true' if is_done else "")

	# A rule that waits for anything but our frames would wake in a later game, so this one goes on.
	func _is_over():
		return _ending != null and (_running == 0 or _frames_left > 0)

	# Godot 4 never frees a rule that does not wake, nor the play that it holds.
	func _release():
		_wait.free()
		for held in [_request, _finished, _lists, _forced, _preferred]:
			held.clear()

	func _reply():
		var text = _ending
		for key in _lists:
			if _lists[key].size() > 0:
				text += ',"' + key + '":' + _json.list(_lists[key])
		return text + (',"unsaved":' + _json.quote(_unsaved) if _unsaved != "" else "")

	func _optional(key, absent):
		return absent if _request.get(key) == null else _request[key]

	func _step_in_hand():
		return _finished.size() - int(_finished.size() == _step_count)

	func _report(key, text):
		if _ending == null:
			_lists[key].append(str("[", _step_in_hand(), ",", text, "]"))

	func _report_bot():
		_report("bots", str(_json.quote(_bot["name"]), ",", _bot["rolls"]))

	func _fail_in_pool(event):
		fail(str(event, ' inside the pool "', _pools.back(), '"'))

	func _mark_pool(text):
		_pool_marks.append(str("[", _finished.size(), ",", _draws.size(), ",", text, "]"))

	func _list_pool_marks():
		for mark in _pool_marks:
			_lists["pools"].append(mark)
		_pool_marks.clear()

	func _bind(given, taker):
		var function = _server.godot.bind(_server.get_parent(), given)
		if function == null:
			fail(str(taker, " takes a function or the name of a method, not ", given))
		return function

	func _write(value, what):
		var text = _json.write(value)
		if _json.problem != "":
			fail(str("in ", what, ", ", _json.problem))
			_json.problem = ""
		return text

	func _write_map(value, what):
		if not (value is Dictionary):
			fail(str(what, " is a Dictionary, not ", value))
		return _write(value, what)

	func _whole(number, label):
		if number is int:
			return number
		if number is float and number == floor(number) and abs(number) < MAX_SPAN:
			return int(number)
		fail(str('the roll "', label, '" needs whole numbers, not ', number))
		return 0

	func _shares(kind, label, weights):
		var listed = weights if weights is Array else _json.plain(weights)
		var shares = Weights.whole(listed) if listed is Array else "has no list of weights"
		if shares is String:
			fail(str("the ", kind, ' "', label, '" ', shares))
			return null
		return shares

	func _is_in_a_step(kind, label):
		if not (label is String):
			fail(str("the label of a ", kind, " is a String, not ", label))
			return false
		if _finished.size() == _step_count:
			fail(str("the ", kind, ' "', label, '" is after the last step'))
		return true

	func _draw(label, lo, hi, cuts):
		if lo > hi or hi - lo < 0 or hi - lo >= MAX_SPAN:
			fail(str('the roll "', label, '" has the range ', lo, "..", hi,
					", which is empty or too wide"))
			return lo
		if not _is_in_a_step("roll", label):
			return lo
		var at = _finished.size()
		if _bot != null:
			var rolls = _bot["rolls"]
			_bot["rolls"] = rolls + 1
			return lo + _bot["dice"].below(hi - lo + 1, _bot["name"], _offset + at, rolls)
		_draw_count += 1
		if _draw_count > MAX_DRAWS:
			fail(str("more than ", MAX_DRAWS, " draws in one scenario"))
		var n = _counts.get(label, 0)
		_counts[label] = n + 1
		var value = _forced.get([at, label, n]) if _forced.size() > 0 else null
		if not (value is int) or value < lo or value > hi:
			value = lo + _dice.below(hi - lo + 1, label, _offset + at, n)
		if _ending == null:  # the values still vary after it, so that a loop of rolls can end
			_draws.append(str("[", _json.quote(label), ",", lo, ",", hi, ",", value, cuts, "]"))
		return value

	# Returns null if the call is wrong. Most games offer the same few lists again and again.
	func _offer(name, options, chooser):
		if not _is_in_a_step("choice", name):
			return null
		if not (options is Array) or options.size() == 0:
			fail(str('the choice "', name, '" has no options in an Array'))
			return null
		if not (chooser is Dictionary) or (chooser.size() > 0 and not _is_one_chooser(chooser)):
			fail(str('the choice "', name, '" takes either {"weights": ...} or {"bot": ...}'))
			return null
		var offers = _server.offers
		var offer = offers.get(options)
		if offer == null:
			var written = []
			for option in options:
				written.append(_write(option, str('the choice "', name, '"')))
			if _ending != null:
				return null
			if offers.size() == MOST_CACHED:
				offers.clear()
			offer = Offer.new(_json, options, written)
			offers[options.duplicate(true)] = offer
		return offer

	static func _is_one_chooser(chooser):
		return chooser.size() == 1 and (chooser.has("weights") or chooser.has("bot"))

	# The weight of each place of an offer, or null if they are wrong.
	func _weigh(name, offer, weights):
		var listed = _shares("choice", name, weights)
		if listed == null:
			return null
		if listed.size() != offer.places.size():
			fail(str('the choice "', name, '" has ', offer.places.size(), " options and ",
					listed.size(), " weights"))
			return null
		var shares = []
		for _first in offer.firsts:
			shares.append(0)
		for i in listed.size():
			shares[offer.places[i]] += listed[i]
		return shares

	# A choice as one draw, as it is inside a bot.
	func _draw_place(name, offer, chooser):
		if not chooser.has("weights"):
			return roll(name, 0, offer.firsts.size() - 1)
		var shares = _weigh(name, offer, chooser["weights"])
		return 0 if shares == null else pick(name, shares)

	# The place that an open choice takes.
	func _settle(name, options, offer, chooser):
		var at = _offset + _finished.size()
		if chooser.size() == 0:
			return _dice.below(offer.firsts.size(), name, at, Dice.N_OF_A_CHOICE)
		if chooser.has("bot"):
			return _ask_bot(name, options, offer, _bind(chooser["bot"], '"bot"'))
		var shares = _weigh(name, offer, chooser["weights"])
		if shares == null:
			return 0
		_report("weights", _json.quote(name) + "," + _json.write(shares))
		var value = _dice.below(Weights.sum(shares), name, at, Dice.N_OF_A_CHOICE)
		return Weights.index_above(shares, value)

	func _ask_bot(name, options, offer, bot):
		if _ending != null:
			return 0
		var dice = Dice.new(_server.godot, _seed ^ Dice.BOT_SEED_MASK)
		_bot = {"name": name, "rolls": 0, "dice": dice}
		var answer = _server.godot.invoke(bot, [options.duplicate()])
		var text = _write(answer, "its answer")
		var place = offer.find(_json.rank(answer, [])) if _ending == null else 0
		if place < 0:
			fail("it returned " + text + ", which is not among the options")
		_report_bot()
		_bot = null
		return place if place > 0 else 0


# Gives each scenario the tree as it was when serving began: no nodes of an earlier game, new
# physics spaces, autoloads that have just started, and no action pressed.
class Stage:
	var _godot
	var _tree
	var _lasting = {}  # the children of the root, and of the node that serves, that stay
	var _host
	var _autoloads = []  # each with what it is made from
	var _time_scale = Engine.time_scale

	func _init(godot, host, kept):
		_godot = godot
		_host = host
		_tree = host.get_tree()
		for node in _tree.root.get_children() + host.get_children():
			_lasting[node] = true
		for node in _tree.root.get_children():
			var setting = "autoload/" + str(node.name)
			var serves = node == host or node.get_children().has(host)
			if ProjectSettings.has_setting(setting) and not serves and not kept.has(str(node.name)):
				var path = ProjectSettings.get_setting(setting).trim_prefix("*")
				_autoloads.append([node, load(path)])
		_tree.current_scene = null  # or a game that changes its scene would free the host

	# Takes a game away. Frames must pass after this, for the calls that it has deferred.
	func clear():
		_free_added()
		for autoload in _autoloads:
			if autoload[0].is_inside_tree():
				_tree.root.remove_child(autoload[0])
		for action in InputMap.get_actions():
			if Input.is_action_pressed(action):
				Input.action_release(action)
		_tree.paused = false
		Engine.time_scale = _time_scale

	func prepare():
		clear()
		if _tree.has_method("get_processed_tweens"):
			for tween in _tree.get_processed_tweens():
				tween.kill()
		_godot.renew_worlds(_tree.root)
		for autoload in _autoloads:
			_empty(autoload[0])
		for autoload in _autoloads:
			_fill(autoload[0], autoload[1])
		for autoload in _autoloads:
			autoload[0].request_ready()
			_tree.root.add_child(autoload[0])

	func _free_added():
		for parent in [_tree.root, _host]:
			for node in parent.get_children():
				if is_instance_valid(node) and not _lasting.has(node):
					node.free()

	# Scripts hold an autoload by its address, so the node itself must stay.
	func _empty(node):
		for connection in node.get_incoming_connections():
			if not ClassDB.class_has_method(node.get_class(), _godot.connected_method(connection)):
				_godot.disconnect_from(node, connection)
		for child in _godot.added_children(node):
			child.free()
		node.set_script(null)

	func _fill(node, origin):
		if not (origin is PackedScene):
			node.set_script(origin)
			return
		var fresh = _godot.instantiate(origin)
		for child in _godot.added_children(fresh):
			if child.owner == null:  # _init has made it, and will again
				child.free()
		node.set_script(fresh.get_script())
		for property in fresh.get_property_list():
			if property["usage"] & PROPERTY_USAGE_STORAGE and property["name"] != "script":
				node.set(property["name"], fresh.get(property["name"]))
		fresh.replace_by(node)
		fresh.free()


# Godot cannot read a pipe, so the engine is given to ruletrace as tcp:COMMAND.
class Connection:
	const NEWLINE = 10

	var _godot
	var _peer = StreamPeerTCP.new()
	var _lines = []
	var _taken = 0

	func _init(godot):
		_godot = godot

	func open(address, token):
		var parts = address.split(":")
		if parts.size() != 2 or _peer.connect_to_host(parts[0], int(parts[1])) != OK:
			return false
		while _godot.connection_status(_peer) == StreamPeerTCP.STATUS_CONNECTING:
			OS.delay_msec(1)
		if _godot.connection_status(_peer) != StreamPeerTCP.STATUS_CONNECTED:
			return false
		_peer.set_no_delay(true)
		_peer.put_data(_godot.to_bytes(token + "\n"))
		return true

	func send(message):
		_peer.put_data(_godot.to_bytes(char(0x1e) + message + "\n"))

	# Waits for the next line. Returns null at the end of the input.
	func receive():
		var buffer = StreamPeerBuffer.new()
		while _taken == _lines.size():
			var available = _peer.get_available_bytes()
			var result = _peer.get_data(available if available > 0 else 1)
			if result[0] != OK:
				return null
			buffer.put_data(result[1])
			if result[1][result[1].size() - 1] == NEWLINE:
				_lines = Array(buffer.data_array.get_string_from_utf8().split("\n", false))
				_taken = 0
				buffer.clear()
		_taken += 1
		return _lines[_taken - 1]


# Runs at the start of each tick of physics, and holds the engine there while it awaits a request.
class Server:
	extends Node

	# Godot 4 shows the release of an action one tick later, and then for a whole frame.
	const FRAMES_BETWEEN_GAMES = 2
	const FRAME_TIME_TOLERANCE = 0.0001  # as a share; Godot 3 keeps times in 32 bits

	var godot
	var json
	var offers = {}

	var _connection
	var _options
	var _rules = {}
	var _greeting
	var _stage
	var _play
	var _idle_frames = FRAMES_BETWEEN_GAMES
	var _has_quit = false

	func start(version, game_name, rules, options):
		godot = version
		json = Json.new(godot)
		_connection = Connection.new(godot)
		_options = options
		var announced = []
		for key in rules:
			var parts = str(key).split("@", true, 1)
			announced.append({"name": parts[0], "edition": parts[1] if parts.size() > 1 else null})
			_rules[parts[0]] = godot.bind(get_parent(), rules[key])
			if _rules[parts[0]] == null:
				_quit(str("a rule is no function, and no method is named ", rules[key]))
		_greeting = {"protocol": 1, "name": game_name, "version": options.get("version"),
				"rules": announced, "dice": options.get("dice"), "offset": true}
		godot.on_physics_frame(get_tree(), self, "_on_frame")

	func _quit(problem):
		if problem != "":
			printerr("ruletrace: ", problem)
		_has_quit = true
		get_tree().quit(0 if problem == "" else 1)

	func _on_frame():
		if _has_quit:
			return
		if _play != null:
			_play._on_frame()
		elif _idle_frames > 0:
			_idle_frames -= 1
		elif _stage == null:
			_greet()
		else:
			_take_request()
		if _play != null and _play._is_over():
			_send_reply(_play._request, _play._reply())
			_stage.clear()
			_play._release()
			_play = null
			_idle_frames = FRAMES_BETWEEN_GAMES

	func _greet():
		var address = OS.get_environment("RULETRACE_CONNECT")
		var rate = godot.ticks_per_second()
		if abs(get_process_delta_time() * rate / Engine.time_scale - 1.0) > FRAME_TIME_TOLERANCE:
			_quit(str("start Godot with --fixed-fps ", rate, ", so that each frame has one ",
					"tick of physics, and games do not depend on the clock"))
		elif address == "":
			_quit("RULETRACE_CONNECT is not set; give this command to ruletrace as tcp:COMMAND")
		elif not _connection.open(address, OS.get_environment("RULETRACE_TOKEN")):
			_quit("cannot connect to " + address)
		else:
			_stage = Stage.new(godot, get_parent(), _options.get("keep", []))
			_stage.clear()
			_idle_frames = FRAMES_BETWEEN_GAMES
			_connection.send(json.write(_greeting))

	func _take_request():
		var line = _connection.receive()
		if line == null:
			_stage.prepare()  # which puts the autoloads back, for the tree to free them
			_quit("")
			return
		var request = json.read(line)
		if not (request is Dictionary):
			_quit("a request is not JSON: " + line.left(200))
		elif Json.has_nul(line):
			_send_reply(request, '"error":"Godot cannot hold text with the character U+0000"')
		elif not _rules.has(request["rule"]):
			var problem = 'this engine has no rule "' + request["rule"] + '"'
			_send_reply(request, '"error":' + json.quote(problem))
		else:
			_play = Play.new(self, request)
			if _options.get("dice") == "own":
				seed(_play.seed)
			_stage.prepare()
			_play._start(_rules[request["rule"]], [request["given"], _play])

	func _send_reply(request, fields):
		_connection.send(str('{"id":', request["id"], ",", fields, "}"))
