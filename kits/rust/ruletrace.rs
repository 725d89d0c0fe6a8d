//! The ruletrace engine kit for Rust 1.63 and later: makes a program speak ruletrace's protocol.
//!
//! Declare it as `mod ruletrace;` in the root of a crate. A rule is one function, called once for
//! each scenario. It gives an outcome for each step:
//!
//! ```ignore
//! fn duel(given: &Value, play: &mut Play) -> Result<(), Reject> {
//!     let mut hp: i64 = given.get_or("hp", 10)?;
//!     while hp > 0 && play.next_step().is_some() {
//!         hp -= play.roll("damage", 1..=6);
//!         play.outcome(map! { "hp" => hp });
//!     }
//!     Ok(())
//! }
//!
//! Engine::new("my-game", "0.1.0").rule("duel", duel).serve()
//! ```
//!
//! A wrong call, such as a roll of an empty range, panics. Any panic is a crash of one scenario.

// Few games use all of the kit.
#![allow(dead_code)]

use std::cell::RefCell;
use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::{self, Display, Write as _};
use std::io::{self, BufRead, Write as _};
use std::net::TcpStream;
use std::ops::{Index, RangeInclusive};
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

const MAX_SPAN: u64 = 1 << 53;
const MAX_DRAWS: usize = 2_000_000;
const N_OF_A_CHOICE: u32 = u32::MAX;
const BOT_SEED_MASK: u64 = 0x62_6f74; // "bot"
const TWO_TO_63: f64 = 9_223_372_036_854_775_808.0;

// ---- Values ----

/// The fields of a map, as for an outcome, in the order of their keys. [`map!`] makes one.
pub type Map = BTreeMap<String, Value>;

/// Makes a [`Map`]: `map! { "hp" => 7, "moves" => vec!["strike"] }`.
#[macro_export]
macro_rules! map {
    ($($key:expr => $value:expr),* $(,)?) => {
        $crate::ruletrace::Map::from([
            $((String::from($key), $crate::ruletrace::Value::from($value))),*
        ])
    };
}

/// A JSON value. Values are equal, and are ordered, as the protocol says of options.
#[derive(Clone, Debug)]
pub enum Value {
    /// Null, which an absent field also reads as.
    Null,
    /// True or false.
    Bool(bool),
    /// An integer.
    Int(i64),
    /// Any other finite number.
    Real(f64),
    /// Text.
    Text(String),
    /// A list.
    List(Vec<Value>),
    /// A map.
    Map(Map),
}

/// Return this to refuse the step in hand, as for an illegal move. That is an ordinary result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reject(pub String);

impl Display for Reject {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Reject {}

/// A type that a field of the input can be read as.
pub trait FromValue<'a>: Sized {
    /// `None` if the value has another type, or does not fit.
    fn from_value(value: &'a Value) -> Option<Self>;
}

impl Value {
    /// The field `key`. One that is absent, or is no `T`, rejects the scenario.
    pub fn get<'a, T: FromValue<'a>>(&'a self, key: &str) -> Result<T, Reject> {
        T::from_value(&self[key]).ok_or_else(|| {
            let wanted = std::any::type_name::<T>();
            Reject(format!("{key}: {} is not of type {wanted}", self[key]))
        })
    }

    /// The same, with a fallback for a field that is absent or null.
    pub fn get_or<'a, T: FromValue<'a>>(&'a self, key: &str, fallback: T) -> Result<T, Reject> {
        match self[key] {
            Value::Null => Ok(fallback),
            _ => self.get(key),
        }
    }

    fn field(&self, key: &str) -> Option<&Value> {
        match self {
            Value::Map(fields) => fields.get(key),
            _ => None,
        }
    }

    /// The items of a list. Any other value has none.
    pub fn items(&self) -> &[Value] {
        match self {
            Value::List(items) => items,
            _ => &[],
        }
    }

    fn rank(&self) -> u8 {
        match self {
            Value::Null => 0,
            Value::Bool(_) => 1,
            Value::Int(_) | Value::Real(_) => 2,
            Value::Text(_) => 3,
            Value::List(_) => 4,
            Value::Map(_) => 5,
        }
    }

    fn is_finite(&self) -> bool {
        match self {
            Value::Real(real) => real.is_finite(),
            Value::List(items) => items.iter().all(Value::is_finite),
            Value::Map(fields) => fields.values().all(Value::is_finite),
            _ => true,
        }
    }

    #[track_caller]
    fn checked(self) -> Value {
        assert!(self.is_finite(), "NaN and infinity are not JSON: {self}");
        self
    }
}

impl Index<&str> for Value {
    type Output = Value;

    fn index(&self, key: &str) -> &Value {
        self.field(key).unwrap_or(&Value::Null)
    }
}

impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        use Value::{Bool, Int, List, Real, Text};
        match (self, other) {
            (Bool(a), Bool(b)) => a.cmp(b),
            (Int(a), Int(b)) => a.cmp(b),
            (Real(a), Real(b)) => (a + 0.0).total_cmp(&(b + 0.0)), // adding makes 0 of -0
            (Int(a), Real(b)) => Real(*a as f64)
                .cmp(other)
                .then(i128::from(*a).cmp(&(*b as i128))),
            (Real(_), Int(_)) => other.cmp(self).reverse(),
            (Text(a), Text(b)) => a.cmp(b),
            (List(a), List(b)) => a.cmp(b),
            (Value::Map(a), Value::Map(b)) => a.cmp(b),
            _ => self.rank().cmp(&other.rank()),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value {}

/// Writes JSON.
impl Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Null => out.write_str("null"),
            Value::Bool(truth) => truth.fmt(out),
            Value::Int(integer) => integer.fmt(out),
            Value::Real(real) if real.fract() == 0.0 && real.abs() < TWO_TO_63 => {
                (*real as i64).fmt(out)
            }
            Value::Real(real) => write!(out, "{real:?}"),
            Value::Text(text) => quote(text, out),
            Value::List(items) => {
                out.write_char('[')?;
                for (i, item) in items.iter().enumerate() {
                    write!(out, "{}{item}", if i > 0 { "," } else { "" })?;
                }
                out.write_char(']')
            }
            Value::Map(fields) => {
                out.write_char('{')?;
                for (i, (key, item)) in fields.iter().enumerate() {
                    out.write_str(if i > 0 { "," } else { "" })?;
                    quote(key, out)?;
                    write!(out, ":{item}")?;
                }
                out.write_char('}')
            }
        }
    }
}

fn quote(text: &str, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    out.write_char('"')?;
    for c in text.chars() {
        match c {
            '"' | '\\' => write!(out, "\\{c}")?,
            '\0'..='\x1f' => write!(out, "\\u{:04x}", u32::from(c))?,
            _ => out.write_char(c)?,
        }
    }
    out.write_char('"')
}

macro_rules! into_value {
    ($($type:ty => $variant:ident),*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Value::$variant(value.into())
            }
        }
    )*};
}
into_value!(bool => Bool, f64 => Real, &str => Text, String => Text, Map => Map);

/// The shortest decimal that reads back as the same `f32`, so that 0.3 stays 0.3.
impl From<f32> for Value {
    fn from(value: f32) -> Self {
        Value::Real(value.to_string().parse().unwrap_or(f64::NAN))
    }
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl From<$type> for Value {
            #[track_caller]
            fn from(value: $type) -> Self {
                match i64::try_from(value as i128) {
                    Ok(integer) => Value::Int(integer),
                    Err(_) => panic!("{value} is past 64 bits"),
                }
            }
        }

        impl FromValue<'_> for $type {
            fn from_value(value: &Value) -> Option<Self> {
                match value {
                    Value::Int(integer) => i128::from(*integer).try_into().ok(),
                    _ => None,
                }
            }
        }
    )*};
}
integers!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Value::List(items.into_iter().map(Into::into).collect())
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Value::Null, Into::into)
    }
}

impl FromValue<'_> for bool {
    fn from_value(value: &Value) -> Option<Self> {
        match value {
            Value::Bool(truth) => Some(*truth),
            _ => None,
        }
    }
}

impl FromValue<'_> for f64 {
    fn from_value(value: &Value) -> Option<Self> {
        match value {
            Value::Int(integer) => Some(*integer as f64),
            Value::Real(real) => Some(*real),
            _ => None,
        }
    }
}

impl FromValue<'_> for f32 {
    fn from_value(value: &Value) -> Option<Self> {
        Some(f64::from_value(value)? as f32).filter(|real| real.is_finite())
    }
}

impl<'a> FromValue<'a> for &'a str {
    fn from_value(value: &'a Value) -> Option<Self> {
        match value {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }
}

impl<'a, T: FromValue<'a>> FromValue<'a> for Vec<T> {
    fn from_value(value: &'a Value) -> Option<Self> {
        match value {
            Value::List(items) => items.iter().map(T::from_value).collect(),
            _ => None,
        }
    }
}

/// Reads a request. ruletrace wrote it, so it is well formed, and escapes only ASCII.
struct Parser<'a>(&'a str);

impl Parser<'_> {
    /// Passes over separators, and then over `mark` if that is next.
    fn take(&mut self, mark: char) -> bool {
        self.0 = self.0.trim_start_matches([',', ':', ' ', '\t']);
        let rest = self.0.strip_prefix(mark);
        self.0 = rest.unwrap_or(self.0);
        rest.is_some()
    }

    fn value(&mut self) -> Option<Value> {
        if self.take('"') {
            return self.text().map(Value::Text);
        }
        if self.take('[') {
            let mut items = Vec::new();
            while !self.take(']') {
                items.push(self.value()?);
            }
            return Some(Value::List(items));
        }
        if self.take('{') {
            let mut fields = Map::new();
            while self.take('"') {
                fields.insert(self.text()?, self.value()?);
            }
            return self.take('}').then_some(Value::Map(fields));
        }
        let (word, rest) = self.0.split_at(self.0.find([',', ']', '}', ' '])?);
        self.0 = rest;
        match word {
            "null" => Some(Value::Null),
            "true" | "false" => Some(Value::Bool(word == "true")),
            _ => (word.parse().map(Value::Int).ok()).or_else(|| word.parse().map(Value::Real).ok()),
        }
    }

    fn text(&mut self) -> Option<String> {
        let (mut text, mut chars) = (String::new(), self.0.chars());
        loop {
            text.push(match chars.next()? {
                '"' => break,
                '\\' => match chars.next()? {
                    'b' => '\x08',
                    'f' => '\x0c',
                    'n' => '\n',
                    'r' => '\r',
                    't' => '\t',
                    'u' => {
                        let digits: String = chars.by_ref().take(4).collect();
                        char::from_u32(u32::from_str_radix(&digits, 16).ok()?)?
                    }
                    other => other,
                },
                other => other,
            });
        }
        self.0 = chars.as_str();
        Some(text)
    }
}

// ---- Weights ----

fn gcd(a: i64, b: i64) -> i64 {
    match b {
        0 => a,
        _ => gcd(b, a % b),
    }
}

/// Whole numbers in the same proportion, by the steps that the specification gives.
fn scale_decimals(weights: &[f64]) -> Vec<i64> {
    let round = |weight: f64, scale: f64| match weight > 0.0 {
        true => f64::floor(f64::min(weight * scale, MAX_SPAN as f64) + 0.5).max(1.0),
        false => 0.0,
    };
    let rounded = |scale| weights.iter().map(move |&weight| round(weight, scale));
    let fits = |scale| rounded(scale).sum::<f64>() < MAX_SPAN as f64;
    let mut scale = 1.0;
    while !fits(scale) {
        scale /= 10.0;
    }
    while weights.iter().any(|&it| round(it, scale) / scale != it) && fits(scale * 10.0) {
        scale *= 10.0;
    }
    let divisor = rounded(scale).map(|whole| whole as i64).fold(0, gcd);
    rounded(scale).map(|whole| whole as i64 / divisor).collect()
}

/// Whole weights, whose sum is 1 to 2^53.
#[track_caller]
fn read_weights(kind: &str, label: &str, weights: &[f64]) -> Vec<i64> {
    assert!(
        weights.iter().all(|it| it.is_finite() && *it >= 0.0),
        "the {kind} {label:?} has a weight that is negative or not finite"
    );
    if weights.iter().any(|weight| weight.fract() != 0.0) {
        return scale_decimals(weights);
    }
    let room = weights.iter().fold(MAX_SPAN as f64, |room, it| room - it);
    assert!(
        (0.0..MAX_SPAN as f64).contains(&room),
        "the weights of the {kind} {label:?} add up to 0 or to more than 2^53"
    );
    weights.iter().map(|&weight| weight as i64).collect()
}

/// The weights of a choice's sorted, distinct options.
#[track_caller]
fn weigh<T: Clone + Into<Value>>(name: &str, options: &[T], weights: &[f64]) -> Vec<i64> {
    assert!(
        options.len() == weights.len(),
        "the choice {name:?} needs one weight for each option"
    );
    let mut sums = BTreeMap::<Value, i64>::new();
    for (option, weight) in options.iter().zip(read_weights("choice", name, weights)) {
        *sums.entry(option.clone().into()).or_default() += weight;
    }
    sums.into_values().collect()
}

/// The index of the first weight whose running sum is above `value`.
fn index_above(weights: &[i64], mut value: i64) -> usize {
    let passed = weights.iter().take_while(|&weight| {
        value -= weight;
        value >= 0
    });
    passed.count()
}

// ---- Pools ----

/// The arguments of a pool: a tuple of up to six values.
pub trait PoolArguments {
    /// A copy of each.
    fn to_values(&self) -> Vec<Value>;
}

macro_rules! pool_arguments {
    ($(($($type:ident $index:tt),*))*) => {$(
        impl<$($type: Clone + Into<Value>),*> PoolArguments for ($($type,)*) {
            fn to_values(&self) -> Vec<Value> {
                vec![$(self.$index.clone().into()),*]
            }
        }
    )*};
}
pool_arguments! {
    () (A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
}

/// What a pool returns: a value, `()`, or a `Result` of either.
pub trait PoolResult {
    /// `None` for an error, which is no result.
    fn to_value(&self) -> Option<Value>;
}

impl<T: Clone + Into<Value>> PoolResult for T {
    fn to_value(&self) -> Option<Value> {
        Some(self.clone().into())
    }
}

impl PoolResult for () {
    fn to_value(&self) -> Option<Value> {
        Some(Value::Null)
    }
}

impl<T: PoolResult, E> PoolResult for Result<T, E> {
    fn to_value(&self) -> Option<Value> {
        self.as_ref().ok()?.to_value()
    }
}

// ---- A scenario ----

type Bot<'b, 'a, T> = Box<dyn FnOnce(&mut Play<'a>, &[T]) -> Result<T, Reject> + 'b>;

/// What settles an open choice.
enum Policy<'b, 'a, T> {
    Even,
    Weights(&'b [f64]),
    Bot(Bot<'b, 'a, T>),
}

/// One call of a bot.
struct BotCall {
    name: String,
    rolls: u32,
}

fn mix(mut z: u64) -> u64 {
    z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

/// The last item of each entry of a list, by the items before it.
fn index(entries: &Value) -> BTreeMap<&[Value], &Value> {
    let entries = entries.items().iter();
    let split = entries.filter_map(|entry| entry.items().split_last());
    split.map(|(value, place)| (place, value)).collect()
}

/// What a rule plays with: the steps, the dice and the players' choices.
///
/// A draw's value depends on the seed, the step, the label and the count of earlier draws with that
/// label in the step. A step ends when its outcome is given.
#[derive(Default)]
pub struct Play<'a> {
    seed: u64,
    offset: u64,
    steps: &'a [Value],
    saved_steps: &'a [Value],
    forced: BTreeMap<&'a [Value], &'a Value>,
    preferred: BTreeMap<&'a [Value], &'a Value>,
    is_brief: bool,
    is_even: bool,
    /// The one that runs. One that fails stays, even if the game catches the panic.
    bot: Option<BotCall>,
    /// The names of those that are open.
    pools: Vec<String>,
    wants_pools: bool,
    pool_marks: Vec<Value>,
    /// How many of the marks are in finished steps.
    finished_marks: usize,
    /// How a pool was misused, and in which step. That also counts if the game catches the panic.
    misuse: Option<(String, usize)>,
    finished: Vec<Map>,
    draws: Vec<Value>,
    counts: HashMap<String, u32>,
    chosen: HashSet<String>,
    /// The reply's choices, notes and so on.
    lists: BTreeMap<&'static str, Vec<Value>>,
    draw_count: usize,
    /// How far the rule has asked for steps. Past the last, the game is known to go on.
    asked_count: usize,
}

impl<'a> Play<'a> {
    fn new(request: &'a Value) -> Option<Self> {
        Some(Play {
            seed: u64::from_str_radix(request.get("seed").ok()?, 16).ok()?,
            offset: request.get_or("offset", 0).ok()?,
            steps: Some(request["steps"].items()).filter(|steps| !steps.is_empty())?,
            saved_steps: request["save"].items(),
            forced: index(&request["forced"]),
            preferred: index(&request["preferred"]),
            is_brief: request["brief"] == Value::Bool(true),
            is_even: request["even"] == Value::Bool(true),
            wants_pools: request["pools"] == Value::Bool(true),
            ..Play::default()
        })
    }

    /// For an engine that keeps its own generator.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The input of the step in hand.
    pub fn step(&self) -> &'a Value {
        &self.steps[self.step_in_hand()]
    }

    /// The input of the next step, once the one before has its outcome. A rule that returns without
    /// asking for another says that the game is over.
    #[track_caller]
    pub fn next_step(&mut self) -> Option<&'a Value> {
        assert!(self.bot.is_none(), "a bot cannot take a step");
        let next = self.finished.len();
        assert!(
            self.asked_count <= next || next == self.steps.len(),
            "a step was left without an outcome"
        );
        self.asked_count = next + 1;
        self.steps.get(next)
    }

    /// A whole number from a range of up to 2^53 values.
    #[track_caller]
    pub fn roll(&mut self, label: &str, range: RangeInclusive<i64>) -> i64 {
        self.draw(label, range, None)
    }

    /// True `n` times in `d`. Exact odds follow two branches for it, and not `d`.
    #[track_caller]
    pub fn chance(&mut self, label: &str, n: i64, d: i64) -> bool {
        let cuts = if 0 < n && n < d { vec![n] } else { vec![] };
        self.draw(label, 0..=d.saturating_sub(1), Some(cuts)) < n
    }

    /// An index into `weights`, in proportion to them. None is negative, and one is positive.
    #[track_caller]
    pub fn pick(&mut self, label: &str, weights: &[i64]) -> usize {
        let (mut cuts, mut total) = (Vec::new(), 0_i64);
        for &weight in weights {
            assert!(weight >= 0, "the pick {label:?} has a negative weight");
            if weight > 0 && total > 0 {
                cuts.push(total);
            }
            total = total.saturating_add(weight);
        }
        index_above(weights, self.draw(label, 0..=total - 1, Some(cuts)))
    }

    /// The same for weights that may be decimals.
    #[track_caller]
    pub fn pick_real(&mut self, label: &str, weights: &[f64]) -> usize {
        self.pick(label, &read_weights("pick", label, weights))
    }

    /// Calls `function`, whose dice matter only through its result. That depends on the name, the
    /// arguments and those dice alone. Exact odds then follow one branch for each result. A pool
    /// makes no choice, and ends no step.
    ///
    /// ```ignore
    /// fn fight(play: &mut Play, (attacking, defending): (i64, i64)) -> i64 { ... }
    ///
    /// let lost = play.pool("round", fight, (attacking, defending));
    /// ```
    #[track_caller]
    pub fn pool<A: PoolArguments, R: PoolResult>(
        &mut self,
        name: &str,
        function: impl FnOnce(&mut Play<'a>, A) -> R,
        arguments: A,
    ) -> R {
        if self.bot.is_some() || self.finished.len() == self.steps.len() {
            return function(self, arguments);
        }
        self.mark_pool(name, || vec![name.into(), arguments.to_values().into()]);
        self.pools.push(name.to_owned());
        let ending = panic::catch_unwind(AssertUnwindSafe(|| function(self, arguments)));
        self.pools.pop();
        self.mark_pool(name, || ending.iter().filter_map(R::to_value).collect());
        ending.unwrap_or_else(|cause| panic::resume_unwind(cause))
    }

    #[track_caller]
    fn mark_pool(&mut self, name: &str, values: impl FnOnce() -> Vec<Value>) {
        if !self.wants_pools {
            return;
        }
        match panic::catch_unwind(AssertUnwindSafe(values)) {
            Ok(values) if values.iter().all(Value::is_finite) => {
                let mut mark = vec![self.step_in_hand().into(), self.draws.len().into()];
                mark.extend(values);
                self.pool_marks.push(Value::List(mark));
            }
            _ => self.fail(format!(
                "the pool {name:?} has an argument or a result that is not JSON"
            )),
        }
    }

    #[track_caller]
    fn forbid_in_pool(&mut self, event: fmt::Arguments<'_>) {
        if let Some(name) = self.pools.last() {
            self.fail(format!("{event} inside the pool {name:?}"));
        }
    }

    #[track_caller]
    fn fail(&mut self, message: String) -> ! {
        let step = self.step_in_hand();
        panic!("{}", self.misuse.get_or_insert((message, step)).0)
    }

    /// A player's decision among the legal options.
    ///
    /// If the step's input has `name`, that is the choice, and one that is not among the options
    /// rejects the step. Otherwise the kit picks evenly, whatever the order of the options.
    #[track_caller]
    pub fn choose<T: Clone + Into<Value>>(
        &mut self,
        name: &str,
        options: &[T],
    ) -> Result<T, Reject> {
        self.decide(name, options, Policy::Even)
    }

    /// The same, but the kit picks in proportion to `weights`, which has one for each option.
    #[track_caller]
    pub fn choose_weighted<T: Clone + Into<Value>>(
        &mut self,
        name: &str,
        options: &[T],
        weights: &[f64],
    ) -> Result<T, Reject> {
        self.decide(name, options, Policy::Weights(weights))
    }

    /// The same, but the kit asks `bot`, which returns one of the options. What a bot rolls,
    /// chooses, notes or gives as an outcome is no part of the game. An `Err` from it is a crash.
    #[track_caller]
    pub fn choose_with_bot<T: Clone + Into<Value>>(
        &mut self,
        name: &str,
        options: &[T],
        bot: impl FnOnce(&mut Play<'a>, &[T]) -> Result<T, Reject>,
    ) -> Result<T, Reject> {
        self.decide(name, options, Policy::Bot(Box::new(bot)))
    }

    #[track_caller]
    fn decide<T: Clone + Into<Value>>(
        &mut self,
        name: &str,
        options: &[T],
        policy: Policy<'_, 'a, T>,
    ) -> Result<T, Reject> {
        self.require_step(name);
        assert!(!options.is_empty(), "the choice {name:?} has no options");
        self.forbid_in_pool(format_args!("the choice {name:?} is made"));
        assert!(
            self.bot.is_some() || self.chosen.insert(name.to_owned()),
            "the choice {name:?} is asked for twice in one step"
        );
        let place = [self.step_in_hand().into(), name.into()];
        let preferred = self.preferred.get(&place[..]).copied();
        let listed = preferred
            .filter(|_| self.is_brief && self.bot.is_none() && self.step().field(name).is_none())
            .and_then(|wanted| options.iter().rfind(|&each| each.clone().into() == *wanted))
            .map_or(options, std::slice::from_ref);
        let mut by_value = BTreeMap::new();
        for option in listed {
            by_value.insert(option.clone().into().checked(), option);
        }
        let ordered: Vec<Value> = by_value.keys().cloned().collect();
        if self.bot.is_some() {
            let index = match policy {
                Policy::Weights(weights) => self.pick(name, &weigh(name, options, weights)),
                _ => self.roll(name, 0..=ordered.len() as i64 - 1) as usize,
            };
            return Ok(by_value[&ordered[index]].clone());
        }
        let mut entry = vec![name.into(), ordered.clone().into(), self.draws.len().into()];
        let value = if let Some(wanted) = self.step().field(name) {
            if !by_value.contains_key(wanted) {
                self.report("choices", entry);
                return Err(Reject(format!("{name}: {wanted} is not among the options")));
            }
            wanted
        } else if let Some(wanted) = preferred {
            &ordered[ordered.binary_search(wanted).unwrap_or(0)]
        } else {
            &ordered[self.settle(name, options, &ordered, policy)]
        };
        entry.push(value.clone());
        self.report("choices", entry);
        Ok(by_value[value].clone())
    }

    /// The index of an open choice among the sorted options.
    #[track_caller]
    fn settle<T: Clone + Into<Value>>(
        &mut self,
        name: &str,
        options: &[T],
        ordered: &[Value],
        policy: Policy<'_, 'a, T>,
    ) -> usize {
        match policy {
            Policy::Bot(bot) if !self.is_even => {
                let name = name.to_owned();
                self.bot = Some(BotCall { name, rolls: 0 });
                let answer = match bot(self, options) {
                    Ok(answer) => answer.into(),
                    Err(reason) => panic!("it refused the step: {reason}"),
                };
                let index = ordered.partition_point(|option| *option < answer);
                assert!(
                    ordered.get(index) == Some(&answer),
                    "it returned {answer}, which is not among the options"
                );
                self.end_bot();
                index
            }
            Policy::Weights(weights) if !self.is_even => {
                let shares = weigh(name, options, weights);
                let total = shares.iter().sum::<i64>() as u64;
                let index = index_above(&shares, self.below(total, self.seed, name, N_OF_A_CHOICE));
                self.report("weights", vec![name.into(), shares.into()]);
                index
            }
            _ => self.below(ordered.len() as u64, self.seed, name, N_OF_A_CHOICE) as usize,
        }
    }

    /// Reports the bot that was running, if any, and returns the name of its choice.
    fn end_bot(&mut self) -> Option<String> {
        let BotCall { name, rolls } = self.bot.take()?;
        self.report("bots", vec![name.as_str().into(), rolls.into()]);
        Some(name)
    }

    /// A line of narration for this step. It is shown with examples, and never compared.
    pub fn note(&mut self, text: impl Display) {
        if self.bot.is_none() {
            self.report("notes", vec![text.to_string().into()]);
        }
    }

    /// Ends the step in hand.
    #[track_caller]
    pub fn outcome(&mut self, outcome: Map) {
        if self.bot.is_some() {
            return;
        }
        self.require_step("outcome");
        self.forbid_in_pool(format_args!("a step ends"));
        let outcome = Value::Map(outcome).checked();
        let draws = std::mem::take(&mut self.draws);
        self.finished
            .push(map! { "draws" => draws, "outcome" => outcome });
        self.finished_marks = self.pool_marks.len();
        self.counts.clear();
        self.chosen.clear();
    }

    /// The same for a game that can be saved. `save` returns the `given` from which the game would
    /// go on after this step, and is called only when ruletrace asks.
    #[track_caller]
    pub fn outcome_with_state(&mut self, outcome: Map, save: impl FnOnce() -> Map) {
        if self.is_saved() && self.bot.is_none() {
            self.report("states", vec![Value::Map(save()).checked()]);
        }
        self.outcome(outcome);
    }

    fn step_in_hand(&self) -> usize {
        self.finished.len().min(self.steps.len() - 1)
    }

    fn is_saved(&self) -> bool {
        let step = self.step_in_hand().into();
        self.saved_steps.binary_search(&step).is_ok()
    }

    #[track_caller]
    fn require_step(&self, label: &str) {
        let has_step = self.finished.len() < self.steps.len();
        assert!(has_step, "{label:?} comes after the last step");
    }

    fn report(&mut self, key: &'static str, mut entry: Vec<Value>) {
        entry.insert(0, self.step_in_hand().into());
        self.lists.entry(key).or_default().push(entry.into());
    }

    fn below(&self, span: u64, seed: u64, label: &str, n: u32) -> i64 {
        let hash = label.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
        });
        let stream = mix(mix(seed.wrapping_add(0x9e37_79b9_7f4a_7c15)) ^ hash);
        let step = self.offset + self.step_in_hand() as u64;
        let key = mix(stream.wrapping_add((step << 32) | u64::from(n)));
        ((u128::from(key) * u128::from(span)) >> 64) as i64
    }

    #[track_caller]
    fn draw(&mut self, label: &str, range: RangeInclusive<i64>, cuts: Option<Vec<i64>>) -> i64 {
        let (lo, hi) = (*range.start(), *range.end());
        assert!(
            lo <= hi && hi.abs_diff(lo) < MAX_SPAN,
            "the roll {label:?} has the range {lo}..{hi}, which is empty or too wide"
        );
        let span = hi.abs_diff(lo) + 1;
        if let Some(mut bot) = self.bot.take() {
            let value = lo + self.below(span, self.seed ^ BOT_SEED_MASK, &bot.name, bot.rolls);
            bot.rolls += 1;
            self.bot = Some(bot);
            return value;
        }
        self.require_step(label);
        self.draw_count += 1;
        assert!(
            self.draw_count <= MAX_DRAWS,
            "more than {MAX_DRAWS} draws in one scenario"
        );
        let count = self.counts.entry(label.to_owned()).or_default();
        let n = std::mem::replace(count, *count + 1);

        let place = [self.step_in_hand().into(), label.into(), n.into()];
        let value = match self.forced.get(&place[..]) {
            Some(Value::Int(pinned)) if range.contains(pinned) => *pinned,
            _ => lo + self.below(span, self.seed, label, n),
        };
        let mut draw = vec![label.into(), lo.into(), hi.into(), value.into()];
        draw.extend(cuts.map(Value::from));
        self.draws.push(Value::List(draw));
        value
    }

    /// Whether the game is known to be over, once the rule has returned.
    fn finish(&mut self) -> bool {
        if self.finished.is_empty() {
            self.outcome(Map::new());
        }
        assert!(
            self.draws.is_empty() && self.chosen.is_empty(),
            "the rule rolled or chose after its last outcome"
        );
        let count = self.steps.len();
        self.finished.len() < count || (self.asked_count <= count && self.is_saved())
    }

    /// Plays the scenario, and returns the fields of its reply.
    fn run(mut self, rule: &mut Rule<'_>, given: &Value) -> Map {
        let game = AssertUnwindSafe(|| {
            let result = rule(given, &mut self);
            assert!(self.bot.is_none(), "the game caught its panic");
            if self.misuse.is_some() {
                panic::resume_unwind(Box::new(())); // which keeps the site of the caught panic
            }
            result.map(|()| self.finish())
        });
        let mut reply: Map = match panic::catch_unwind(game) {
            Ok(Ok(true)) => map! { "steps" => self.finished, "done" => true },
            Ok(Ok(false)) => map! { "steps" => self.finished },
            Ok(Err(Reject(reason))) => {
                if !self.draws.is_empty() {
                    self.finished.push(map! { "draws" => self.draws });
                    self.finished_marks = self.pool_marks.len();
                }
                map! { "steps" => self.finished, "rejected" => reason }
            }
            Err(cause) => {
                let text = cause.downcast_ref::<String>().map(String::as_str);
                let text = text.or_else(|| cause.downcast_ref::<&str>().copied());
                let misuse = self.misuse.take();
                let (text, step) = match &misuse {
                    Some((message, step)) => (Some(message.as_str()), *step),
                    None => (text, self.step_in_hand()),
                };
                let site = PANIC_SITE.with(RefCell::take);
                let place = site.as_deref().unwrap_or("panic");
                let mut error = format!("{place}: {}", text.unwrap_or("no message"));
                if let Some(name) = self.end_bot() {
                    error = format!("the bot of the choice {name:?} failed: {error}");
                }
                self.finished_marks = 0;
                map! { "error" => error, "step" => step, "site" => site }
            }
        };
        self.pool_marks.truncate(self.finished_marks);
        if !self.pool_marks.is_empty() {
            self.lists.insert("pools", self.pool_marks);
        }
        for (key, entries) in self.lists {
            reply.insert(key.to_owned(), entries.into());
        }
        reply
    }
}

// ---- Serving ----

type Rule<'r> = Box<dyn FnMut(&Value, &mut Play<'_>) -> Result<(), Reject> + 'r>;

thread_local!(static PANIC_SITE: RefCell<Option<String>> = RefCell::default());

/// Keeps the place of each panic, which unwinding does not carry.
fn watch_panics() {
    let log = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        let site = info.location().map(|at| {
            // Of an absolute path, only the end is the same on every machine.
            let path = Path::new(at.file());
            let above = path.ancestors().nth(3).filter(|_| path.is_absolute());
            let file = above.and_then(|above| path.strip_prefix(above).ok());
            format!("panic at {}:{}", file.unwrap_or(path).display(), at.line())
        });
        PANIC_SITE.with(|kept| kept.replace(site));
        log(info);
    }));
}

fn send(replies: &mut impl io::Write, message: Map) -> io::Result<()> {
    replies.write_all(format!("\x1e{}\n", Value::Map(message)).as_bytes())?;
    replies.flush()
}

/// A set of rules, and the loop that serves them.
#[must_use]
pub struct Engine<'r> {
    greeting: Map,
    announced: Vec<Map>,
    rules: HashMap<String, Rule<'r>>,
}

impl<'r> Engine<'r> {
    /// An engine with no rules yet.
    pub fn new(name: &str, version: &str) -> Self {
        Engine {
            greeting: map! {
                "protocol" => 1, "name" => name, "version" => version, "offset" => true
            },
            announced: Vec::new(),
            rules: HashMap::new(),
        }
    }

    /// Adds a rule, under its name or under `NAME@EDITION`.
    pub fn rule(
        mut self,
        key: &str,
        rule: impl FnMut(&Value, &mut Play<'_>) -> Result<(), Reject> + 'r,
    ) -> Self {
        let parts = key.split_once('@');
        let (name, edition) = parts.map_or((key, None), |(name, edition)| (name, Some(edition)));
        self.announced
            .push(map! { "name" => name, "edition" => edition });
        self.rules.insert(name.to_owned(), Box::new(rule));
        self
    }

    /// Says that the engine keeps its own generator, and seeds it from [`Play::seed`].
    pub fn own_dice(mut self) -> Self {
        self.greeting.insert("dice".into(), "own".into());
        self
    }

    /// Greets, and answers requests until the input ends. What the game prints is its log.
    pub fn serve(self) -> io::Result<()> {
        let address = std::env::var("RULETRACE_CONNECT").unwrap_or_default();
        if address.is_empty() {
            return self.serve_on(io::stdin().lock(), io::stdout());
        }
        let mut stream = TcpStream::connect(address)?;
        stream.set_nodelay(true)?;
        let secret = std::env::var("RULETRACE_TOKEN").unwrap_or_default();
        writeln!(stream, "{secret}")?;
        self.serve_on(io::BufReader::new(&stream), &stream)
    }

    fn serve_on(mut self, requests: impl BufRead, mut replies: impl io::Write) -> io::Result<()> {
        watch_panics();
        self.greeting.insert("rules".into(), self.announced.into());
        send(&mut replies, self.greeting)?;
        let malformed = || io::Error::new(io::ErrorKind::InvalidData, "a request is malformed");
        for line in requests.lines() {
            let request = Parser(&line?).value().ok_or_else(malformed)?;
            let play = Play::new(&request).ok_or_else(malformed)?;
            let name = request.get("rule").unwrap_or("");
            let mut reply = match self.rules.get_mut(name) {
                Some(rule) => play.run(rule, &request["given"]),
                None => map! { "error" => format!("this engine has no rule {name:?}") },
            };
            reply.insert("id".into(), request["id"].clone());
            send(&mut replies, reply)?;
        }
        Ok(())
    }
}
