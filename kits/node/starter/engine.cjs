// A small engine to start from. Make the rule call your game, and give the game these dice.
"use strict";

const { serve } = require("./ruletrace-kit.cjs");

/**
 * Yields an outcome for each step. A rule of one step can simply return its outcome.
 * @type {import("./ruletrace-kit.cjs").Rule}
 */
function* duel({ hp = 10, accuracy = 75 }, play) {
  for (const _ of play.steps) {
    const move = play.choose("move", ["strike", "wait"]); // the step's own, or else a fair pick
    if (move === "strike" && play.chance("hit", accuracy, 100)) {
      hp = Math.max(0, hp - play.roll("damage", 1, 6));
    }
    yield { hp };
    if (hp === 0) return; // the duel is over
  }
}

serve("my-game", { duel }, { version: "0.1.0" });
