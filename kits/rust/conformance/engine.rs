//! The engine of the conformance suite. docs/new-kit.md says what it must do.

mod ruletrace;

use ruletrace::{Engine, Play, Reject, Value};

fn perform(call: &Value, play: &mut Play) -> Result<Value, Reject> {
    let text = call.get_or("text", "")?;
    Ok(match call.get("call")? {
        "roll" => play.roll(text, call.get("lo")?..=call.get("hi")?).into(),
        "chance" => play.chance(text, call.get("n")?, call.get("d")?).into(),
        "pick" => play.pick(text, &call.get::<Vec<_>>("weights")?).into(),
        "choose" => play.choose(text, call["value"].items())?,
        "echo" => call["value"].clone(),
        "seed" => format!("{:016x}", play.seed()).into(),
        "nan" => f64::NAN.into(),
        "note" => {
            play.note(text);
            Value::Null
        }
        "print" => {
            print!("{text}");
            Value::Null
        }
        "reject" => return Err(Reject(text.to_owned())),
        "fail" => panic!("{text}"),
        _ => panic!("{text}"),
    })
}

fn script(given: &Value, play: &mut Play) -> Result<(), Reject> {
    let mut played: u32 = given.get_or("played", 0)?;
    while let Some(step) = play.next_step() {
        let calls = step["calls"].items().iter();
        let results: Result<Vec<_>, _> = calls.map(|call| perform(call, play)).collect();
        let outcome = map! { "results" => results? };
        played += 1;
        if !step.get_or("silent", false)? {
            play.outcome_with_state(outcome, || map! { "played" => played });
        }
        if step.get_or("last", false)? {
            break;
        }
    }
    Ok(())
}

fn once(_given: &Value, play: &mut Play) -> Result<(), Reject> {
    let x = play.roll("d", 1..=6);
    play.outcome(map! { "x" => x });
    Ok(())
}

fn main() -> std::io::Result<()> {
    let engine = Engine::new("conformance", "1.0")
        .rule("once@2e", once)
        .rule("script", script);
    match std::env::var_os("OWN_DICE") {
        Some(_) => engine.own_dice().serve(),
        None => engine.serve(),
    }
}
