# Plays the court with random moves, and without ruletrace.
extends SceneTree

const FRAMES = 10000


func _initialize():
	root.add_child(load("res://court.gd").new())
	for _frame in FRAMES:
		var action = ["ui_left", "ui_right"][randi() % 2]
		Input.action_press(action)
		yield(self, "physics_frame")
		Input.action_release(action)
	quit()
