# A game for Godot 3 that never ends: a ball bounces between four walls, fixed bricks and a paddle.
extends Node2D

const PADDLE_SPEED = 310.0

var ball = add_box(KinematicBody2D.new(), Vector2(320, 300), Vector2(6, 6))
var paddle = add_box(KinematicBody2D.new(), Vector2(320, 440), Vector2(40, 6))
var velocity = Vector2(173.3, -241.7)
var bounces = 0


func _ready():
	for side in [0, 1]:
		add_box(StaticBody2D.new(), Vector2(640 * side, 240), Vector2(10, 240))
		add_box(StaticBody2D.new(), Vector2(320, 480 * side), Vector2(320, 10))
	for i in 40:
		add_box(StaticBody2D.new(), Vector2(50 + i % 10 * 60, 40 + i / 10 * 40), Vector2(16, 6))


func add_box(body, place, extents):
	var box = CollisionShape2D.new()
	box.shape = RectangleShape2D.new()
	box.shape.extents = extents
	body.position = place
	body.add_child(box)
	add_child(body)
	return body


func _physics_process(delta):
	var push = Input.get_action_strength("ui_right") - Input.get_action_strength("ui_left")
	paddle.move_and_collide(Vector2(push * PADDLE_SPEED * delta, 0))
	var collision = ball.move_and_collide(velocity * delta)
	if collision != null:
		velocity = velocity.bounce(collision.normal)
		bounces += 1
