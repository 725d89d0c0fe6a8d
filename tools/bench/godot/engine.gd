# Plays the court for ruletrace. A step has one choice, and an outcome with five floats.
extends Node

const Ruletrace = preload("ruletrace.gd")


func _ready():
	Ruletrace.serve(self, "court", {"court": "court"})


func court(given, play):
	var game = play.add_scene(load("res://court.gd").new())
	while play.next_step():
		var action = play.choose("move", ["ui_left", "ui_right"])
		Input.action_press(action)
		yield(play.frames(given["frames"]), "completed")
		Input.action_release(action)
		play.outcome({"ball": game.ball.position, "velocity": game.velocity,
				"paddle": game.paddle.position.x, "bounces": game.bounces})
