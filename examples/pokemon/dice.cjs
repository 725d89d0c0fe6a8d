// Routes the simulator's rolls through the kit, with labels such as p1/accuracy and p2/slp.
"use strict";

const { PRNG } = require("@pkmn/sim");

/**
 * @param {import("@pkmn/sim").Battle} battle
 * @param {InstanceType<typeof import("../../kits/node/ruletrace-kit.cjs").Play>} play
 */
function routeDice(battle, play) {
  let purpose = "other";

  /** While `object[method]` runs, a roll that belongs to no effect has this name. */
  function nameRolls(object, method, name) {
    const original = object[method];
    object[method] = (...args) => {
      const outer = purpose;
      purpose = name;
      const result = original.apply(object, args);
      purpose = outer;
      return result;
    };
  }
  nameRolls(battle.actions, "hitStepAccuracy", "accuracy");
  nameRolls(battle.actions, "hitStepMoveHitLoop", "hits");
  nameRolls(battle.actions, "getDamage", "crit");
  nameRolls(battle.actions, "secondaries", "secondary");
  nameRolls(battle.actions, "selfDrops", "secondary");
  nameRolls(battle, "randomizer", "damage");
  nameRolls(battle, "getRandomTarget", "target");
  nameRolls(battle, "getRandomSwitchable", "drag");
  nameRolls(battle, "speedSort", "speed-tie");
  nameRolls(battle.queue, "insertChoice", "speed-tie");

  function label() {
    if (purpose === "speed-tie") return purpose;
    const actor = battle.effectState.target?.side ?? battle.activePokemon?.side;
    return `${actor?.id ?? "field"}/${battle.effect.id || purpose}`;
  }

  // The generator's `sample` and `shuffle` call its `random`.
  const dice = new PRNG(battle.prngSeed);
  dice.randomChance = (n, d) =>
    d >= 1 ? play.chance(label(), Math.ceil(n), Math.floor(d)) : dice.random(d) < n;
  dice.random = (from, to) => {
    if (from === undefined) return play.roll(label(), 0, 2 ** 32 - 1) / 2 ** 32;
    const [start, end] = Math.floor(to) ? [from, to].map(Math.floor) : [0, Math.floor(from)];
    const [lo, hi] = [Math.min(start, end), Math.max(start, end) - 1]; // they may be reversed
    return lo < hi ? play.roll(label(), lo, hi) : lo;
  };
  battle.prng = dice;
}

module.exports = { routeDice };
