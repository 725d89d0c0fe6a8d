//! The engine of the conformance suite. docs/new-kit.md says what it must do.

mod ruletrace;

use ruletrace::{Engine, Play, Reject, Value};
use std::panic::{catch_unwind, AssertUnwindSafe};

fn choose(call: &Value, play: &mut Play, results: &mut Vec<Value>) -> Result<Value, Reject> {
    let (name, listed) = (call.get("text")?, call["value"].items());
    match (&call["weights"], &call["bot"]) {
        (Value::Null, Value::Null) => play.choose(name, listed),
        (_, Value::Null) => play.choose_weighted(name, listed, &call.get::<Vec<_>>("weights")?),
        (Value::Null, calls) => play.choose_with_bot(name, listed, |play, options| {
            perform_all(calls, play, results)?;
            let answer = options.get(call.get::<usize>("index")?);
            Ok(answer.cloned().unwrap_or_else(|| "no option".into()))
        }),
        _ => panic!("{name}: no call takes both"),
    }
}

fn pool(call: &Value, play: &mut Play, results: &mut Vec<Value>) -> Result<Value, Reject> {
    let name = call.get("text")?;
    let mut run = |play: &mut Play| perform_all(&call["calls"], play, results);
    if call["types"] == Value::Null {
        play.pool(name, |play, ()| run(play), ())?;
        return Ok(Value::Null);
    }
    let arguments = (call["value"].clone(),);
    play.pool(name, |play, (value,)| run(play).map(|()| value), arguments)
}

fn add(mut items: Vec<i64>, item: i64) -> Vec<i64> {
    items.push(item);
    items
}

fn sum(play: &mut Play, name: &str, dice: (i64, i64)) -> i64 {
    let roll_all = |play: &mut Play, (n, hi)| match n {
        0 => 0,
        _ => play.roll(name, 1..=hi) + sum(play, name, (n - 1, hi)),
    };
    play.pool(name, roll_all, dice)
}

fn misuse_pool(call: &Value, play: &mut Play, name: &str) -> Value {
    match call["n"] {
        Value::Null => play.pool(name, |play, ()| play.outcome(map! {}), ()),
        Value::Int(1) => play.pool(name, |_, _| (), (f64::NAN,)),
        _ => _ = play.pool(name, |_, ()| f64::NAN, ()),
    }
    Value::Null
}

fn perform_all(calls: &Value, play: &mut Play, results: &mut Vec<Value>) -> Result<(), Reject> {
    for call in calls.items() {
        let result = perform(call, play, results)?;
        results.push(result);
    }
    Ok(())
}

fn perform(call: &Value, play: &mut Play, results: &mut Vec<Value>) -> Result<Value, Reject> {
    let text = call.get_or("text", "")?;
    Ok(match call.get("call")? {
        "roll" => play.roll(text, call.get("lo")?..=call.get("hi")?).into(),
        "chance" => play.chance(text, call.get("n")?, call.get("d")?).into(),
        "pick" => play.pick(text, &call.get::<Vec<_>>("weights")?).into(),
        "pick-decimal" => play.pick_real(text, &call.get::<Vec<_>>("weights")?).into(),
        "choose" => choose(call, play, results)?,
        "pool" => pool(call, play, results)?,
        "pool-list" => add(play.pool(text, |_, (items,)| add(items, 1), (vec![],)), 2).into(),
        "pool-sum" => sum(play, text, (call.get("n")?, call.get("hi")?)).into(),
        "pool-nan" | "pool-outcome" => misuse_pool(call, play, text),
        "try" => {
            let attempt = AssertUnwindSafe(|| perform_all(&call["calls"], play, results));
            catch_unwind(attempt).unwrap_or(Ok(()))?;
            Value::Null
        }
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
    perform_all(&given["calls"], play, &mut Vec::new())?;
    while let Some(step) = play.next_step() {
        let mut results = Vec::new();
        perform_all(&step["calls"], play, &mut results)?;
        let outcome = map! { "results" => results };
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
        .rule("script", script)
        .rule("bots", script)
        .rule("pools", script)
        .rule("exceptions", script);
    match std::env::var_os("OWN_DICE") {
        Some(_) => engine.own_dice().serve(),
        None => engine.serve(),
    }
}
