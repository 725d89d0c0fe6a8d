// The engine of the conformance suite. docs/new-kit.md says what it must do.
"use strict";

const { serve, Reject } = require("./ruletrace-kit.cjs");

/** @typedef {import("./ruletrace-kit.cjs").Play} Play */

/** @type {(calls: any[], play: Play, results: unknown[]) => unknown[]} */
function performAll(calls, play, results) {
  for (const call of calls) results.push(perform(call, play, results));
  return results;
}

/** @type {(call: any, play: Play, results: unknown[]) => unknown} */
function choose({ text, value, weights, bot: calls, index }, play, results) {
  const bot = (/** @type {unknown[]} */ options) => {
    performAll(calls, play, results);
    return [...options, "no option"][index];
  };
  return play.choose(text, value, { weights, bot: calls && bot });
}

/** @type {(call: any, play: Play, results: unknown[]) => unknown} */
function pool({ call, text, calls, value, n, hi }, play, results) {
  const echo = (/** @type {unknown[]} */ ...values) => {
    performAll(calls, play, results);
    return values[0];
  };
  /** @type {(items: number[], item?: number) => number[]} */
  const add = (items, item = 1) => (items.push(item), items);
  /** @type {(n: number, hi: number) => number} */
  const sum = (n, hi) => n && play.roll(text, 1, hi) + play.pool(text, sum, n - 1, hi);

  const values = value === undefined ? [] : [value];
  if (call === "pool") return play.pool(text, echo, ...values) ?? null;
  if (call === "pool-list") return add(play.pool(text, add, []), 2);
  if (call === "pool-sum") return play.pool(text, sum, n, hi);
  if (call === "pool-outcome") play.pool(text, function* () { yield {}; });
  else if (n) play.pool(text, Number.isNaN, NaN);
  else play.pool(text, () => NaN);
  return null;
}

/** @type {(fields: any, play: Play, results: unknown[]) => unknown} */
function perform(fields, play, results) {
  const { call, text, lo, hi, n, d, weights, value } = fields;
  if (call === "roll") {
    return play.roll(text, lo, hi); // marker: roll
  }
  if (call === "chance") return play.chance(text, n, d);
  if (call === "pick" || call === "pick-decimal") return play.pick(text, weights);
  if (call === "choose") return choose(fields, play, results);
  if (call.startsWith("pool")) return pool(fields, play, results);
  if (call === "echo") return value;
  if (call === "seed") return play.seed.toString(16).padStart(16, "0");
  if (call === "nan") return NaN;
  if (call === "note") {
    play.note(text); // marker: note
  } else if (call === "print") {
    process.stdout.write(text);
  } else if (call === "try") {
    try {
      performAll(fields.calls, play, results);
    } catch {
      // and the game goes on
    }
  } else if (call === "reject") {
    throw new Reject(text); // marker: reject
  } else if (call === "fail") {
    throw new Error(text); // marker: fail
  } else {
    throw new Error(text);
  }
  return null;
}

/** @type {import("./ruletrace-kit.cjs").Rule} */
function* script({ played = 0, calls: setup = [] }, play) {
  play.state(() => {
    return { played }; // marker: state
  });
  performAll(setup, play, []);
  for (const { calls, last } of play.steps) {
    played++;
    yield { results: performAll(calls, play, []) };
    if (last) return;
  }
}

/** @type {import("./ruletrace-kit.cjs").Rule} */
const once = (_, play) => ({ x: play.roll("d", 1, 6) }); // marker: once

function version() {
  return "1.0"; // marker: loading
}

const dice = process.env.OWN_DICE ? "own" : undefined;
const rules = { "once@2e": once, script, bots: script, pools: script, exceptions: script };
serve("conformance", rules, { version: version(), dice });
