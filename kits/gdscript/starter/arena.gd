# The game: a sword flies at a foe, and physics tells when it lands.
extends Node2D

const SWORD_SPEED = 1200.0

var hp = 10
var accuracy = 75
var dice  # anything with `roll` and `chance`
var is_striking = false


func strike():
	is_striking = true


func _physics_process(delta):
	if is_striking:
		$Sword.position.x += SWORD_SPEED * delta


func _on_sword_landed(_foe):
	is_striking = false
	$Sword.position.x = 0
	if dice.chance("hit", accuracy, 100):
		hp = max(0, hp - dice.roll("damage", 1, 6))
