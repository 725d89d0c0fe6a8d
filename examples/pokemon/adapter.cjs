// Serves @pkmn/sim as the rule "battle". A step is a turn, or the replacement of a fainted Pokémon.
"use strict";

const { Battle, Dex } = require("@pkmn/sim");
const { serve, Reject } = require("../../kits/node/ruletrace-kit.cjs");
const { routeDice } = require("./dice.cjs");
const { narrate } = require("./notes.cjs");

/** @typedef {import("@pkmn/sim").Side} Side */

const NAME_LENGTH = 18; // the simulator keeps 20 characters, and a number may follow

/** The simulator's sets for a team. Each has a name of its own, as in Blissey and Blissey 2. */
function setsOf(player) {
  if (!player?.team?.length) throw new Reject("each player needs a team");
  const counts = {};
  return player.team.map(({ species, moves = [], ...rest }) => {
    const { exists, id, name: fullName } = Dex.species.get(species);
    const name = fullName.slice(0, NAME_LENGTH).trim();
    if (!exists) throw new Reject(`no such species: ${species}`);
    if (!moves.length) throw new Reject(`${name} has no moves`);
    counts[name] = (counts[name] ?? 0) + 1;
    const nickname = counts[name] > 1 ? `${name} ${counts[name]}` : name;
    return { name: nickname, species: id, moves, gender: "N", ...rest };
  });
}

/**
 * The legal choices, each with the simulator's command for it.
 * @param {Side} side
 */
function choicesOf(side) {
  const [active, ...bench] = side.pokemon;
  const choices = new Map();
  if (side.requestState === "move") {
    active.getMoveRequestData().moves.forEach(({ id, disabled }, slot) => {
      if (!disabled) choices.set(`move ${id}`, `move ${slot + 1}`);
    });
  }
  if (side.requestState === "switch" || !active.trapped) {
    const isReviving = Boolean(side.slotConditions[0].revivalblessing);
    for (const { name, position, fainted } of bench) {
      if (fainted === isReviving) choices.set(`switch ${name}`, `switch ${position + 1}`);
    }
  }
  return choices;
}

/**
 * The simulator moves the active Pokémon to the front. The outcome keeps the order of `given`.
 * @param {Side} side
 */
function outcomeOf(side, sets) {
  const team = sets.map((set) => {
    const { species, hp, maxhp, status, item, ability, isActive } = side.pokemon.find(
      ({ name }) => name === set.name,
    );
    return { species: species.id, hp, maxhp, status, item, ability, active: isActive };
  });
  return { team, boosts: side.active[0].boosts };
}

/** @type {import("../../kits/node/ruletrace-kit.cjs").Rule} */
function* battle({ p1, p2, saved }, play) {
  const sets = { p1: setsOf(p1), p2: setsOf(p2) };
  const formatid = Dex.toID("gen9customgame");
  const game = saved ? Battle.fromJSON(saved) : new Battle({ formatid, seed: "1,2,3,4" });
  routeDice(game, play);
  if (!saved) {
    game.setPlayer("p1", { name: "p1", team: sets.p1 });
    game.setPlayer("p2", { name: "p2", team: sets.p2 });
    game.makeChoices("default", "default"); // the team preview: each leads with its first
  }
  play.state(() => ({ p1, p2, saved: JSON.stringify(game) }));

  for (const _ of play.steps) {
    const commands = game.sides.map((side) => {
      if (!side.requestState) return "";
      const choices = choicesOf(side);
      return choices.get(play.choose(side.id, choices.keys()));
    });
    game.makeChoices(...commands);
    for (const note of narrate(game.log.splice(0))) play.note(note);
    game.lastMoveLine = -1;
    yield {
      p1: outcomeOf(game.p1, sets.p1),
      p2: outcomeOf(game.p2, sets.p2),
      weather: game.field.weather,
      winner: game.winner ?? null,
    };
    if (game.ended) return;
  }
}

if (require.main === module) serve("@pkmn/sim", { battle });
module.exports = { setsOf, choicesOf, outcomeOf };
