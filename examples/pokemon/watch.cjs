// Lets the simulator play battles with its own generator, and logs only what a spectator would
// note: the teams, the moves and the hit points. It takes the teams from an exported run.
"use strict";

const fs = require("node:fs");
const { Battle, Dex, PRNG } = require("@pkmn/sim");
const { setsOf, choicesOf, outcomeOf } = require("./adapter.cjs");

function watch({ given, steps, seed }) {
  const [a, b, c, d] = String(seed).match(/..../g).map((digits) => parseInt(digits, 16));
  const sets = { p1: setsOf(given.p1), p2: setsOf(given.p2) };
  const game = new Battle({ formatid: Dex.toID("gen9customgame"), seed: `${a},${b},${c},${d}` });
  const players = new PRNG(`${d},${c},${b},${a}`);
  game.setPlayer("p1", { name: "p1", team: sets.p1 });
  game.setPlayer("p2", { name: "p2", team: sets.p2 });
  game.makeChoices("default", "default");

  const played = [];
  while (!game.ended && played.length < steps.length) {
    const choices = {};
    const commands = game.sides.map((side) => {
      if (!side.requestState) return "";
      const legal = choicesOf(side);
      choices[side.id] = players.sample([...legal.keys()]);
      return legal.get(choices[side.id]);
    });
    game.makeChoices(...commands);
    const [p1, p2] = game.sides.map((side) => ({
      team: outcomeOf(side, sets[side.id]).team.map(({ hp }) => ({ hp })),
    }));
    played.push({ choices, outcome: { p1, p2 } });
  }
  return { rule: "battle", given, played };
}

const [, ...traces] = fs.readFileSync(0, "utf8").trim().split("\n");
for (const line of traces) console.log(JSON.stringify(watch(JSON.parse(line))));
