# A small engine to start from. Make the rule play your scene, and give the scene these dice.
#
# This file runs in both Godot 3 and Godot 4. In one of them alone, a rule can be a single loop,
# with `await play.frames(8)` in Godot 4, or `yield(play.frames(8), "completed")` in Godot 3.
extends Node

const Ruletrace = preload("ruletrace.gd")

var arena


func _ready():
	Ruletrace.serve(self, "my-game", {"duel": "duel"}, {"version": "0.1.0"})


func duel(given, play):
	arena = play.add_scene("res://arena.tscn")  # in a world of its own
	arena.hp = given.get("hp", 10)
	arena.accuracy = given.get("accuracy", 75)
	arena.dice = play
	begin_step(play)


func begin_step(play):
	if play.next_step():
		if play.choose("move", ["strike", "wait"]) == "strike":  # the step's own, or a fair pick
			arena.strike()
		play.after_frames(8, "end_step")  # time for the sword to land and come back


func end_step(play):
	play.outcome({"hp": arena.hp})
	if arena.hp > 0:  # or else the duel is over
		begin_step(play)
