// The engine of the conformance suite. docs/new-kit.md says what it must do.
"use strict";

const { serve, Reject } = require("./ruletrace-kit.cjs");

/** @type {(call: any, play: import("./ruletrace-kit.cjs").Play) => unknown} */
function perform({ call, text, lo, hi, n, d, weights, value }, play) {
  if (call === "roll") {
    return play.roll(text, lo, hi); // marker: roll
  }
  if (call === "chance") return play.chance(text, n, d);
  if (call === "pick") return play.pick(text, weights);
  if (call === "choose") return play.choose(text, value);
  if (call === "echo") return value;
  if (call === "seed") return play.seed.toString(16).padStart(16, "0");
  if (call === "nan") return NaN;
  if (call === "note") {
    play.note(text); // marker: note
  } else if (call === "print") {
    process.stdout.write(text);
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
function* script({ played = 0 }, play) {
  play.state(() => {
    return { played }; // marker: state
  });
  for (const { calls, last } of play.steps) {
    played++;
    yield { results: calls.map((/** @type {any} */ call) => perform(call, play)) };
    if (last) return;
  }
}

/** @type {import("./ruletrace-kit.cjs").Rule} */
const once = (_, play) => ({ x: play.roll("d", 1, 6) }); // marker: once

function version() {
  return "1.0"; // marker: loading
}

const dice = process.env.OWN_DICE ? "own" : undefined;
serve("conformance", { "once@2e": once, script }, { version: version(), dice });
