// Puts the main lines of the simulator's battle log into words.
"use strict";

const STATUSES = {
  brn: "was burned",
  par: "was paralysed",
  psn: "was poisoned",
  tox: "was badly poisoned",
  slp: "fell asleep",
  frz: "was frozen",
};

/** @type {Record<string, (who: string, what: string) => string>} */
const PHRASES = {
  move: (who, move) => `${who} used ${move}`,
  cant: (who, cause) => `${who} could not move (${cause})`,
  switch: (who) => `${who} came in`,
  drag: (who) => `${who} was dragged in`,
  faint: (who) => `${who} fainted`,
  win: (who) => `${who} won`,
  "-miss": (who) => `${who} missed`,
  "-crit": (who) => `${who} took a critical hit`,
  "-immune": (who) => `${who} was immune`,
  "-status": (who, status) => `${who} ${STATUSES[status]}`,
  "-curestatus": (who, status) => `${who} was cured of ${status}`,
  "-enditem": (who, item) => `${who} lost its ${item}`,
  "-damage": (who, hp) => `${who} fell to ${parseInt(hp)} HP`,
  "-heal": (who, hp) => `${who} healed to ${parseInt(hp)} HP`,
};

/**
 * @param {string[]} log Lines such as `|-heal|p1a: Blissey|571/651 brn|[from] item: Leftovers`
 * @returns {string[]}
 */
function narrate(log) {
  return log.flatMap((line, index) => {
    const [, kind, who, what, ...tags] = line.split("|");
    // After |split| comes one line for the player, and then the same for the spectators.
    if (!Object.hasOwn(PHRASES, kind) || log[index - 2]?.startsWith("|split|")) return [];
    const phrase = PHRASES[kind](who.replace(/^(p\d)a?: /, "$1's "), what);
    const cause = tags.find((tag) => tag.startsWith("[from] "))?.replace(/^\S+ (\w+: )?/, "");
    return [cause ? `${phrase} (${cause})` : phrase];
  });
}

module.exports = { narrate };
