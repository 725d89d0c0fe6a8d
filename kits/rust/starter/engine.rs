//! A small engine to start from. Make the rule call your game, and give the game these dice.

mod ruletrace;

use ruletrace::{Engine, Play, Reject, Value};

/// Gives an outcome for each step. A rule of one step needs no loop.
fn duel(given: &Value, play: &mut Play) -> Result<(), Reject> {
    let mut hp: i64 = given.get_or("hp", 10)?;
    let accuracy = given.get_or("accuracy", 75)?;

    while play.next_step().is_some() {
        let action = play.choose("move", &["strike", "wait"])?; // the step's own, or a fair pick
        if action == "strike" && play.chance("hit", accuracy, 100) {
            hp = (hp - play.roll("damage", 1..=6)).max(0);
        }
        play.outcome(map! { "hp" => hp });
        if hp == 0 {
            break; // the duel is over
        }
    }
    Ok(())
}

fn main() -> std::io::Result<()> {
    Engine::new("my-game", "0.1.0").rule("duel", duel).serve()
}
