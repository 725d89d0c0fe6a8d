// @ts-check
/* Serves one release of the npm package rpg-dice-roller as the rule "dice-notation".
 *
 * RULETRACE_REV names the release, which `run` has installed under releases/ in the current folder.
 */
"use strict";

const path = require("node:path");
const { serve, Reject } = require("../../kits/node/ruletrace-kit.cjs");

/**
 * @typedef {object} Library The part of the package that all these releases share.
 * @property {{generator: {integer: (min: number, max: number) => number}}} NumberGenerator
 * @property {new (notation: string) => {total: number, rolls: {rolls: Die[]}[]}} DiceRoll
 */
/** @typedef {{useInTotal: boolean}} Die */

const version = process.env.RULETRACE_REV;
if (!version) throw new Error("set RULETRACE_REV to the release");

/** @type {Library} */
const library = require(
  path.resolve("releases", version, "node_modules/rpg-dice-roller/lib/umd/bundle.js"),
);

/**
 * Rolls a notation such as 4d6kh3dl1: `dice`, `sides`, and then each of `modifiers`.
 * @param {Record<string, any>} given
 * @param {InstanceType<typeof import("../../kits/node/ruletrace-kit.cjs").Play>} play
 */
function rollNotation({ dice = 1, sides = 6, modifiers = [] }, play) {
  library.NumberGenerator.generator.integer = (min, max) => play.roll("die", min, max);
  try {
    const { total, rolls } = new library.DiceRoll(`${dice}d${sides}${modifiers.join("")}`);
    return { total, kept: rolls[0].rolls.map((die) => die.useInTotal) };
  } catch (error) {
    if (error instanceof Error && error.name === "SyntaxError") throw new Reject(error.message);
    throw error;
  }
}

serve("rpg-dice-roller", { "dice-notation": rollNotation }, { version });
