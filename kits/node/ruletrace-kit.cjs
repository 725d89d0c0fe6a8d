/* The ruletrace engine kit for Node 18 and later: makes a program speak ruletrace's protocol.
 *
 * A rule is one function, called once for each scenario. It returns the outcome:
 *
 *     const { serve } = require("./ruletrace-kit.cjs");
 *
 *     function attack(given, play) {
 *       return { hp: given.hp - play.roll("damage", 1, 6) };
 *     }
 *
 * A rule of several steps yields an outcome for each, and may be async:
 *
 *     function* duel({ hp }, play) {
 *       play.state(() => ({ hp }));
 *       for (const _ of play.steps) {
 *         const move = play.choose("move", ["strike", "wait"]);
 *         if (move === "strike" && play.chance("hit", 85, 100)) hp -= play.roll("damage", 1, 6);
 *         yield { hp };
 *         if (hp <= 0) return; // the game is over
 *       }
 *     }
 *
 *     serve("my-engine", { attack, duel });
 *
 * An integer past 2^53 arrives as a BigInt, and must leave as one.
 */
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { fileURLToPath } = require("node:url");
const { inspect, types } = require("node:util");

/** @typedef {Record<string, any>} Input A scenario's `given`, or the input of one step. */
/** @typedef {object} Outcome A map of what JSON can hold, and of BigInts that fit 64 bits. */
/**
 * @callback Rule
 * @param {Input} given
 * @param {Play} play
 * @returns {Outcome | Promise<Outcome> | Generator<Outcome> | AsyncGenerator<Outcome>}
 */
/**
 * @typedef {object} Request
 * @property {number} id
 * @property {string} rule
 * @property {string} seed
 * @property {Input} [given]
 * @property {Input[]} [steps]
 * @property {[step: number, label: string, n: number, value: number][]} [forced]
 * @property {[step: number, name: string, value: unknown][]} [preferred]
 * @property {boolean} [brief]
 * @property {boolean} [even]
 * @property {number} [offset]
 * @property {number[]} [save]
 * @property {boolean} [lines]
 * @property {boolean} [pools]
 */
/**
 * @template T
 * @typedef {object} Chooser What settles an open choice. Give at most one of these.
 * @property {readonly number[]} [weights] One for each option, as they are listed.
 * @property {(options: T[]) => T} [bot] Gets the options, and returns one.
 */

const MAX_SPAN = 2 ** 53;
const MAX_DEPTH = 64;
const MAX_DRAWS = 2_000_000;
const N_OF_A_CHOICE = 2 ** 32 - 1;
const BOT_SEED_MASK = 0x626f74n; // "bot"
const MAX_CALLERS = 8; // that are searched for a label, since each costs time in every draw
const MAX_CACHED_LABELS = 4096;
const FLUSH_LENGTH = 1 << 16;
const FLUSH_AFTER_MS = 5;

/** Throw this to refuse the step in hand, as for an illegal move. That is an ordinary result. */
class Reject extends Error {
  name = "Reject";
}

// ---- The dice function ----

/** @param {bigint} z */
function mix(z) {
  z = BigInt.asUintN(64, z);
  z = BigInt.asUintN(64, (z ^ (z >> 30n)) * 0xbf58476d1ce4e5b9n);
  z = BigInt.asUintN(64, (z ^ (z >> 27n)) * 0x94d049bb133111ebn);
  return z ^ (z >> 31n);
}

/** @param {bigint} seed */
const keyOf = (seed) => mix(seed + 0x9e3779b97f4a7c15n);

/** @type {Map<string, {hash: bigint, json: string}>} */
const labels = new Map();

/** @param {string} label */
function prepareLabel(label) {
  let prepared = labels.get(label);
  if (!prepared) {
    if (typeof label !== "string") throw new TypeError(`a label is text, not ${inspect(label)}`);
    let hash = 0xcbf29ce484222325n;
    for (const byte of Buffer.from(label)) {
      hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
    }
    if (labels.size === MAX_CACHED_LABELS) labels.clear();
    labels.set(label, (prepared = { hash, json: writeValue(label, "a label") }));
  }
  return prepared;
}

// ---- JSON that never rounds ----

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|(-?\d[\d.eE+-]*)/g;

/** @param {bigint} integer */
const fits64Bits = (integer) => BigInt.asIntN(64, integer) === integer;

/**
 * @param {string} line
 * @returns {Request}
 */
function readRequest(line) {
  const request = JSON.parse(line);
  if (!/[:,[]\s*-?\d{16}/.test(line)) return request;
  const quoted = line.replace(STRING_OR_NUMBER, (token, number) => (number ? `"${token}"` : token));
  return restoreIntegers(request, JSON.parse(quoted));
}

/**
 * @param {any} value
 * @param {any} spelling The same value, with each number as the text that it was written in.
 */
function restoreIntegers(value, spelling) {
  if (typeof value === "number" && !Number.isSafeInteger(value) && /^-?\d+$/.test(spelling)) {
    return fits64Bits(BigInt(spelling)) ? BigInt(spelling) : value;
  }
  if (typeof value === "object" && value !== null) {
    for (const key of Object.keys(value)) value[key] = restoreIntegers(value[key], spelling[key]);
  }
  return value;
}

/** @param {unknown} value */
const isMap = (value) => Object.prototype.toString.call(value) === "[object Object]";

/**
 * Like JSON.stringify, but it throws where that would write `null` or `{}` in place of the value.
 * @param {any} value
 * @param {string} name What a message calls the value.
 * @returns {string}
 */
function writeValue(value, name, depth = 0) {
  if (typeof value === "number") {
    if (!Number.isFinite(value)) throw new RangeError(`${name} is ${value}, which is not JSON`);
    if (Math.abs(value) >= MAX_SPAN && Math.abs(value) <= 2 ** 63) {
      throw new RangeError(`${name} is past 2^53 and may have been rounded; use a BigInt`);
    }
    return String(value);
  }
  if (typeof value === "bigint") {
    if (!fits64Bits(value)) throw new RangeError(`${name} is ${value}, which is past 64 bits`);
    return String(value);
  }
  if (typeof value === "string") {
    if (/\p{Surrogate}/u.test(value)) throw new RangeError(`${name} holds half a surrogate pair`);
    return JSON.stringify(value);
  }
  if (typeof value === "boolean" || value === null) return String(value);
  if (depth === MAX_DEPTH) throw new RangeError(`${name} is nested more than ${MAX_DEPTH} deep`);
  if (typeof value?.toJSON === "function") return writeValue(value.toJSON(), name, depth + 1);
  if (Array.isArray(value)) {
    return `[${Array.from(value, (item) => writeValue(item, name, depth + 1))}]`;
  }
  if (!isMap(value)) throw new TypeError(`${name} holds ${inspect(value)}, which is not JSON`);
  const fields = Object.keys(value)
    .filter((key) => value[key] !== undefined)
    .map((key) => `${JSON.stringify(key)}:${writeValue(value[key], key, depth + 1)}`);
  return `{${fields}}`;
}

/** @param {string} text Anything: what is not Unicode is replaced. */
const writeMessage = (text) => JSON.stringify(Buffer.from(text).toString());

// ---- The order of options ----

/**
 * A value as lists that start with the rank of their type. Text is held as its UTF-8 bytes.
 * @param {any} value
 * @returns {any[]}
 */
function rank(value) {
  if (typeof value === "string") {
    return [3, /^[ -~]*$/.test(value) ? value : Buffer.from(value).toString("latin1")];
  }
  if (value === null) return [0];
  if (typeof value !== "object") return [typeof value === "boolean" ? 1 : 2, value];
  if (typeof value.toJSON === "function") return rank(value.toJSON());
  if (Array.isArray(value)) return [4, ...value.map(rank)];
  const fields = Object.entries(value).filter(([, item]) => item !== undefined);
  return [5, ...fields.map((field) => field.map(rank)).sort(compareRanks)];
}

/**
 * @param {any} a
 * @param {any} b
 * @returns {number}
 */
function compareRanks(a, b) {
  if (!Array.isArray(a)) return a < b ? -1 : Number(a > b);
  for (let i = 0; i < a.length && i < b.length; i++) {
    const order = compareRanks(a[i], b[i]);
    if (order) return order;
  }
  return a.length - b.length;
}

/**
 * Whether an option is, as JSON, this value of the request. It stops at a difference.
 * @param {any} option
 * @param {any} value
 * @returns {boolean}
 */
function equals(option, value) {
  if (typeof option === "bigint" || typeof value === "bigint") {
    return compareRanks(rank(option), rank(value)) === 0;
  }
  if (typeof option !== "object" || option === null) return option === value;
  if (typeof option.toJSON === "function") return equals(option.toJSON(), value);
  if (Array.isArray(option)) {
    if (!Array.isArray(value) || option.length !== value.length) return false;
    return value.every((item, i) => equals(option[i], item));
  }
  if (!isMap(value)) return false;
  const keys = Object.keys(option).filter((key) => option[key] !== undefined);
  return (
    keys.every((key) => Object.hasOwn(value, key) && equals(option[key], value[key])) &&
    keys.length === Object.keys(value).length
  );
}

/**
 * The first option that equals `value`, alone; or all of them if none does.
 * @template T
 * @param {T[]} options
 * @param {unknown} value
 */
function narrow(options, value) {
  const at = options.findIndex((option) => equals(option, value));
  return at < 0 ? options : [options[at]];
}

/**
 * The distinct options, in the protocol's order.
 * @template T
 * @param {Iterable<T>} options
 */
function sortOptions(options) {
  return Array.from(options, (value) => ({
    value,
    json: writeValue(value, "an option"),
    rank: rank(value),
  }))
    .sort((a, b) => compareRanks(a.rank, b.rank))
    .filter((option, i, all) => i === 0 || compareRanks(all[i - 1].rank, option.rank));
}

/** @type {<T extends {rank: any[]}>(ordered: T[], value: unknown) => T | undefined} */
function findOption(ordered, value) {
  const wanted = rank(value);
  return ordered.find((option) => compareRanks(option.rank, wanted) === 0);
}

/** @type {<T extends {rank: any[]}>(ordered: T[], answer: unknown) => T} */
function requireOption(ordered, answer) {
  const json = writeValue(answer, "its answer"); // which refuses a promise
  const option = findOption(ordered, answer);
  if (!option) throw new RangeError(`it returned ${json}, which is not among the options`);
  return option;
}

// ---- Weights ----

/** @param {readonly number[]} numbers */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** @type {(a: number, b: number) => number} */
const gcd = (a, b) => (b ? gcd(b, a % b) : a);

/**
 * Whole numbers in the same proportion, by the steps that the specification gives.
 * @param {readonly number[]} weights
 */
function scaleDecimals(weights) {
  const rounded = (/** @type {number} */ scale) =>
    weights.map((each) => each && Math.max(1, Math.floor(Math.min(each * scale, MAX_SPAN) + 0.5)));
  let scale = 1;
  while (sum(rounded(scale)) >= MAX_SPAN) scale /= 10;
  let whole = rounded(scale);
  while (whole.some((each, i) => each / scale !== weights[i])) {
    const finer = rounded(scale * 10);
    if (sum(finer) >= MAX_SPAN) break;
    [scale, whole] = [scale * 10, finer];
  }
  const divisor = whole.reduce(gcd);
  return whole.map((each) => each / divisor);
}

/**
 * Whole weights, whose sum is 1 to 2^53.
 * @param {string} kind
 * @param {string} label
 * @param {readonly number[]} weights
 */
function readWeights(kind, label, weights) {
  let [room, hasDecimals] = [MAX_SPAN, false];
  for (const weight of weights) {
    if (!Number.isFinite(weight) || weight < 0) {
      throw new RangeError(`the ${kind} "${label}" has a weight that is negative or not finite`);
    }
    hasDecimals ||= !Number.isInteger(weight);
    room -= weight;
  }
  if (hasDecimals) return scaleDecimals(Array.from(weights));
  if (room >= 0 && room < MAX_SPAN) return weights;
  throw new RangeError(`the weights of the ${kind} "${label}" add up to 0 or to more than 2^53`);
}

/**
 * The weights of a choice's sorted, distinct options.
 * @param {string} name
 * @param {unknown[]} options As they are listed.
 * @param {readonly number[]} weights
 */
function weigh(name, options, weights) {
  const whole = readWeights("choice", name, weights);
  if (whole.length !== options.length) {
    throw new RangeError(
      `the choice "${name}" has ${options.length} options and ${whole.length} weights`);
  }
  const ranks = options.map(rank);
  const order = [...ranks.keys()].sort((a, b) => compareRanks(ranks[a], ranks[b]));
  /** @type {number[]} */ const shares = [];
  for (const [place, i] of order.entries()) {
    if (place === 0 || compareRanks(ranks[order[place - 1]], ranks[i])) shares.push(0);
    shares[shares.length - 1] += whole[i];
  }
  return shares;
}

/**
 * The index of the first weight whose running sum is above `value`.
 * @param {readonly number[]} weights
 * @param {number} value
 */
const indexAbove = (weights, value) => weights.findIndex((weight) => (value -= weight) < 0);

// ---- A scenario ----

const GAME_GOES_ON = Symbol("the rule has asked for a step after the last");

/** The steps and draws of one scenario so far, kept as the text of its reply. */
class Trace {
  /** @type {string[]} */ finished = [];
  /** @type {string[]} */ draws = [];
  /** @type {Map<string, number>} */ counts = new Map();
  /** @type {Map<string, number>} */ forced = new Map();
  /** @type {Map<string, unknown>} */ preferred = new Map();
  /** @type {Set<string>} */ chosen = new Set();
  /** @type {Record<string, string[]>} The reply's choices, notes and so on. */ lists = {};
  /** @type {(() => object) | undefined} */ save;
  /**
   * The call of a bot that runs. One that fails stays, even if the game catches the error.
   * @type {{name: string, step: number, key: bigint, rolls: number, thrown?: unknown} | undefined}
   */
  bot;
  drawCount = 0;
  /** @type {string[]} The names of those that are open. */ pools = [];
  /** @type {string[]} */ poolMarks = [];
  /** How many of the marks are in finished steps. */ finishedMarks = 0;
  /** @type {{thrown: Error, step: number} | undefined} Of a pool. */ misuse;

  /** @param {Request} request */
  constructor({ seed, steps, forced, preferred, brief, even, offset, save, lines, pools }) {
    this.steps = steps ?? [{}];
    this.stepCount = this.steps.length;
    this.seed = BigInt(`0x${seed}`);
    this.key = keyOf(this.seed);
    for (const [step, label, n, value] of forced ?? []) {
      this.forced.set(`${step} ${n} ${label}`, value);
    }
    for (const [step, name, value] of preferred ?? []) this.preferred.set(`${step} ${name}`, value);
    this.isBrief = brief === true;
    this.isEven = even === true;
    this.wantsPools = pools === true;
    this.offset = offset ?? 0;
    this.watch = lines ? watch : undefined;
    this.savedSteps = new Set(save);
    this.tellsEnding = this.savedSteps.has(this.stepCount - 1);
    if (this.tellsEnding) this.addExtraStep();
  }

  /** For finding out whether the game is over. A loop over the steps never enters the extra one. */
  addExtraStep() {
    const steps = [...this.steps, {}];
    const isComplete = () => this.isComplete;
    this.steps = Object.defineProperty(steps, Symbol.iterator, {
      *value() {
        for (const step of steps.values()) {
          if (isComplete()) throw GAME_GOES_ON;
          yield step;
        }
      },
    });
  }

  get stepInHand() {
    return Math.min(this.finished.length, Math.max(this.stepCount - 1, 0));
  }

  /**
   * @param {string} key
   * @param {...string} fields Those of the entry, after its step.
   */
  report(key, ...fields) {
    (this.lists[key] ??= []).push(`[${this.stepInHand},${fields}]`);
  }

  /**
   * @param {number} span
   * @param {bigint} stream The key of a seed, XOR the hash of a label.
   * @param {number} n
   */
  below(span, stream, n) {
    const step = this.offset + this.finished.length;
    const key = mix(mix(stream) + BigInt(step * 2 ** 32 + n));
    return Number((key * BigInt(span)) >> 64n);
  }

  get isComplete() {
    return this.finished.length === this.stepCount;
  }

  /**
   * @param {string} label
   * @param {number} lo
   * @param {number} hi
   * @param {number[]} [cuts]
   */
  draw(label, lo, hi, cuts) {
    if (!Number.isSafeInteger(lo) || !Number.isSafeInteger(hi)) {
      throw new TypeError(`the roll "${label}" needs whole numbers, not ${inspect([lo, hi])}`);
    }
    if (lo > hi || hi - lo >= MAX_SPAN) {
      throw new RangeError(
        `the roll "${label}" has the range ${lo}..${hi}, which is empty or too wide`,
      );
    }
    if (this.bot) return lo + this.below(hi - lo + 1, this.bot.key, this.bot.rolls++);
    if (this.isComplete) throw new Error(`the roll "${label}" comes after the last step`);
    if (++this.drawCount > MAX_DRAWS) {
      throw new RangeError(`more than ${MAX_DRAWS} draws in one scenario`);
    }
    const { hash, json } = prepareLabel(label);
    const step = this.finished.length;
    const n = this.counts.get(label) ?? 0;
    this.counts.set(label, n + 1);

    let value = this.forced.size ? this.forced.get(`${step} ${n} ${label}`) : undefined;
    if (value === undefined || value < lo || value > hi) {
      value = lo + this.below(hi - lo + 1, this.key ^ hash, n);
    }
    this.draws.push(`[${json},${lo},${hi},${value}${cuts ? `,[${cuts}]` : ""}]`);
    return value;
  }

  /**
   * @template T
   * @param {string} name
   * @param {T[]} options
   * @param {Chooser<T>} chooser
   */
  choose(name, options, { weights, bot }) {
    const { hash, json } = prepareLabel(name);
    if (weights && bot) throw new TypeError(`the choice "${name}" has both weights and a bot`);
    if (options.length === 0) throw new RangeError(`the choice "${name}" has no options`);
    if (this.bot) {
      const ordered = sortOptions(options);
      const shares = weights ? weigh(name, options, weights) : ordered.map(() => 1);
      return ordered[indexAbove(shares, this.draw(name, 0, sum(shares) - 1))].value;
    }
    if (this.isComplete) throw new Error(`the choice "${name}" comes after the last step`);
    if (this.pools.length) {
      this.fail(`the choice "${name}" is made inside the pool "${this.pools.at(-1)}"`);
    }
    if (this.chosen.has(name)) {
      throw new Error(`the choice "${name}" is asked for twice in one step`);
    }
    this.chosen.add(name);

    const input = this.steps[this.finished.length];
    const isSupplied = Object.hasOwn(input, name);
    const named = isSupplied ? input[name] : this.preferred.get(`${this.finished.length} ${name}`);
    const isBrief = this.isBrief && !isSupplied && named !== undefined;
    const ordered = sortOptions(isBrief ? narrow(options, named) : options);
    let chosen;
    if (named !== undefined) {
      chosen = findOption(ordered, named);
    } else if (bot && !this.isEven) {
      chosen = this.ask(name, () => requireOption(ordered, bot([...options])));
    } else if (weights && !this.isEven) {
      const shares = weigh(name, options, weights);
      this.report("weights", json, `[${shares}]`);
      chosen = ordered[indexAbove(shares, this.below(sum(shares), this.key ^ hash, N_OF_A_CHOICE))];
    } else {
      chosen = ordered[this.below(ordered.length, this.key ^ hash, N_OF_A_CHOICE)];
    }
    const offer = [json, `[${ordered.map((option) => option.json)}]`, `${this.draws.length}`];
    if (!chosen && isSupplied) {
      this.report("choices", ...offer);
      throw new Reject(`${name}: ${writeValue(named, name)} is not among the options`);
    }
    this.report("choices", ...offer, (chosen ?? ordered[0]).json);
    return (chosen ?? ordered[0]).value;
  }

  /**
   * Runs a bot, with its own dice.
   * @template T
   * @param {string} name
   * @param {() => T} decide
   */
  ask(name, decide) {
    const { hash, json } = prepareLabel(name);
    const key = keyOf(this.seed ^ BOT_SEED_MASK) ^ hash;
    /** @type {NonNullable<Trace["bot"]>} */
    const bot = (this.bot = { name, step: this.stepInHand, key, rolls: 0 });
    const restoreLines = this.watch?.setAside();
    try {
      const answer = decide();
      this.bot = undefined;
      return answer;
    } catch (thrown) {
      bot.thrown = thrown;
      throw thrown;
    } finally {
      restoreLines?.();
      this.report("bots", json, `${bot.rolls}`);
    }
  }

  /**
   * Fails the scenario, even if the game catches the error.
   * @param {string} message
   */
  fail(message) {
    const thrown = new Error(message);
    this.misuse ??= { thrown, step: this.stepInHand };
    throw thrown;
  }

  /**
   * @param {string} name
   * @param {string} what What a message calls the values.
   * @param {...unknown} values
   */
  markPool(name, what, ...values) {
    try {
      const texts = values.map((value) => writeValue(value, what));
      this.poolMarks.push(`[${[this.finished.length, this.draws.length, ...texts]}]`);
    } catch (error) {
      this.fail(`in the pool "${name}", ${/** @type {Error} */ (error).message}`);
    }
  }

  /** @param {unknown} outcome */
  finishStep(outcome) {
    if (!isMap(outcome)) throw new TypeError(`an outcome is an object, not ${inspect(outcome)}`);
    const written = writeValue(outcome, "the outcome");
    this.watch?.endStep(this.finished.length);
    if (this.save && this.savedSteps.has(this.finished.length)) {
      const state = this.save();
      if (!isMap(state)) throw new TypeError(`a state is an object, not ${inspect(state)}`);
      this.report("states", writeValue(state, "the state"));
      this.watch?.skip();
    }
    this.finished.push(`{"draws":[${this.draws}],"outcome":${written}}`);
    this.finishedMarks = this.poolMarks.length;
    this.draws = [];
    this.counts.clear();
    this.chosen.clear();
  }

  /**
   * Resumes the rule after the last step. All but a plain return means that it plays on.
   * @param {Generator<Outcome> | AsyncGenerator<Outcome>} game
   */
  static async isOver(game) {
    try {
      const { value, done } = await game.next();
      return Boolean(done) && value === undefined;
    } catch {
      return false;
    }
  }

  /**
   * Gives whether the game is known to be over.
   * @param {Generator<Outcome> | AsyncGenerator<Outcome>} game
   */
  async follow(game) {
    try {
      for (let isOver = false; !isOver; ) {
        if (this.isComplete) return this.tellsEnding && (await Trace.isOver(game));
        const { value, done } = await game.next();
        if (!done || value !== undefined) this.finishStep(value);
        isOver = Boolean(done);
      }
    } finally {
      await game.return(undefined);
    }
    if (this.finished.length === 0) this.finishStep({});
    this.watch?.endStep(this.finished.length - 1); // what ran to find that the game is over
    if (this.draws.length || this.chosen.size) {
      throw new Error(`the rule ${this.draws.length ? "rolled" : "chose"} after its last outcome`);
    }
    return true;
  }

  writeLists() {
    const lists = Object.entries(this.lists).map(([key, entries]) => `,"${key}":[${entries}]`);
    return lists.join("") + (this.watch?.write() ?? "");
  }

  writeSteps() {
    const refused = this.draws.length ? [`{"draws":[${this.draws}]}`] : [];
    const marks = refused.length ? this.poolMarks : this.poolMarks.slice(0, this.finishedMarks);
    return `"steps":[${this.finished.concat(refused)}]${marks.length ? `,"pools":[${marks}]` : ""}`;
  }
}

/**
 * What a rule plays with: the steps, the dice and the players' choices. A draw's value depends on
 * the seed, the step, the label and the count of earlier draws with that label in the step.
 */
class Play {
  #trace;

  /** @param {Trace} trace */
  constructor(trace) {
    this.#trace = trace;
    /** The input of each step. */
    this.steps = trace.steps;
    /** The scenario's 64 bits, for an engine that keeps its own generator. */
    this.seed = trace.seed;
  }

  /** The input of the step in hand. */
  get step() {
    return this.steps[this.#trace.finished.length];
  }

  /**
   * A whole number from `lo` to `hi`, both included.
   * @param {string} label
   * @param {number} lo
   * @param {number} hi
   */
  roll(label, lo, hi) {
    return this.#trace.draw(label, lo, hi);
  }

  /**
   * True `n` times in `d`. Exact odds follow two branches for it, where a roll would have `d`.
   * @param {string} label
   * @param {number} n
   * @param {number} d
   */
  chance(label, n, d) {
    if (!Number.isInteger(n) || !Number.isInteger(d)) {
      throw new TypeError(`the chance "${label}" needs whole numbers, not ${inspect([n, d])}`);
    }
    return this.#trace.draw(label, 0, d - 1, n > 0 && n < d ? [n] : []) < n;
  }

  /**
   * An index into `weights`, in proportion to them. None is negative, and one is positive.
   * @param {string} label
   * @param {readonly number[]} weights
   */
  pick(label, weights) {
    const cuts = [];
    let total = 0;
    const whole = readWeights("pick", label, weights);
    for (const weight of whole) {
      if (weight && total) cuts.push(total);
      total += weight;
    }
    return indexAbove(whole, this.#trace.draw(label, 0, total - 1, cuts));
  }

  /**
   * Calls `action(...args)`, whose dice matter only through its result. That depends on the name,
   * the arguments and those dice alone, and all are JSON values. Exact odds then follow one branch
   * for each result. A pool makes no choice, and is neither async nor a generator.
   * @template {unknown[]} A
   * @template R
   * @param {string} name
   * @param {(...args: A) => R} action
   * @param {A} args
   * @returns {R}
   */
  pool(name, action, ...args) {
    const trace = this.#trace;
    if (trace.bot || trace.isComplete) return action(...args);
    if (trace.wantsPools) {
      trace.markPool(name, "an argument", String(name), args.map((each) => each ?? null));
    }
    trace.pools.push(name);
    let result;
    try {
      result = action(...args);
    } catch (thrown) {
      const mark = `[${trace.finished.length},${trace.draws.length}]`;
      if (trace.wantsPools) trace.poolMarks.push(mark); // not by markPool: the stack may be full
      throw thrown;
    } finally {
      trace.pools.pop();
    }
    if (types.isPromise(result) || types.isGeneratorObject(result)) {
      Promise.resolve(result).catch(() => {}); // or it could end the process
      trace.fail(`the pool "${name}" is async or a generator, and so returns before it has run`);
    }
    if (trace.wantsPools) trace.markPool(name, "the result", result ?? null);
    return result;
  }

  /**
   * A player's decision among the legal options, which are JSON values. If the step's input has
   * `name`, that is the choice, and one that is not among the options rejects the step. Otherwise
   * the kit picks: by `weights`, or by asking `bot`, or else evenly. What a bot rolls, chooses or
   * notes is no part of the game.
   * @template T
   * @param {string} name
   * @param {Iterable<T>} options
   * @param {Chooser<T>} [chooser]
   * @returns {T}
   */
  choose(name, options, chooser = {}) {
    if (typeof chooser === "function" || Array.isArray(chooser)) {
      throw new TypeError(`the choice "${name}" takes { weights } or { bot } after its options`);
    }
    const listed = Array.isArray(options) ? options : Array.from(options);
    return this.#trace.choose(name, listed, chooser);
  }

  /**
   * A line of narration for this step. It is shown with examples, and never compared.
   * @param {string} text
   */
  note(text) {
    if (!this.#trace.bot) this.#trace.report("notes", writeMessage(String(text)));
  }

  /**
   * `save` returns the `given` from which the game would go on after the step just played. It is
   * called only when ruletrace asks.
   * @param {() => object} save
   */
  state(save) {
    if (typeof save !== "function") {
      throw new TypeError(
        `play.state takes a function that returns the state, not ${inspect(save)}`);
    }
    if (!this.#trace.bot) this.#trace.save = save;
  }
}

// ---- The stand-in for Math.random ----

/** @type {Play | undefined} */
let playInHand;
let idleDraws = 0n;

/**
 * The name of the nearest function that has one, among the callers of `random`. The frames of
 * pools do not count.
 * @returns {string}
 */
function callerName(limit = MAX_CALLERS) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  try {
    Error.prepareStackTrace = (_, frames) => frames;
    Error.stackTraceLimit = limit;
    const holder = { stack: /** @type {NodeJS.CallSite[]} */ ([]) };
    Error.captureStackTrace(holder, random);
    let poolCount = 0;
    for (const frame of holder.stack) {
      const [file, name] = [frame.getFileName(), frame.getFunctionName()];
      if (file === __filename && name !== "pool") return "random";
      if (file === __filename) poolCount++;
      else if (file && name) return name;
    }
    return limit < MAX_CALLERS + poolCount ? callerName(MAX_CALLERS + poolCount) : "random";
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}

/**
 * Wire it in with `Math.random = random`. Each call is a roll of 2^53 values, labelled with the
 * calling function's name. Outside a scenario it gives the same sequence in every process.
 */
function random() {
  if (!playInHand) return Number(mix(++idleDraws * 0x9e3779b97f4a7c15n) >> 11n) / MAX_SPAN;
  return playInHand.roll(callerName(), 0, MAX_SPAN - 1) / MAX_SPAN;
}

// ---- Lines ----
//
// V8's breakpoints and coverage cost too much in a hot function, so the kit adds a counter, called
// a probe, to each watched line as its file loads. The game may have been loaded before the kit,
// so the kit first starts the program again, from a script that holds the text of `instrumenter`
// and `recorder`. Those two must therefore use nothing else of this file.

/** @typedef {any} Syntax A node of an ESTree. */
/** @typedef {{entry: number, path: string}} File A file, and the entry that it matches. */
/** @typedef {{file: File, line: number}} Place */
/** @typedef {(offset: number, isExact?: boolean) => Place | undefined} Locator */
/** @typedef {{node: Syntax, form: number, places: Place[]}} Probe */
/** @typedef {{name: string, file: File, first: number, last: number, probes: Probe[]}} Func */
/** @typedef {Map<number, [column: number, length: number][]>} Shifts What each line gained. */
/**
 * @typedef {object} Loaded What a file that was loaded brings.
 * @property {File[]} files
 * @property {[File, [name: string, first: number, last: number]][]} [functions]
 * @property {{file: File, lines: number[], isOnce: boolean}[]} [probes]
 * @property {number} [slot] That of the first probe's counter.
 * @property {[script: string, Shifts]} [shifts]
 */

/**
 * Gives the functions that add probes to a script. They tell `emit` of each matching file.
 * @param {(id: string) => any} require
 * @param {number} slot The first counter to use.
 * @param {number} endSlot
 * @param {(loaded: Loaded) => void} emit
 */
function instrumenter(require, slot, endSlot, emit) {
  const { readFileSync, realpathSync } = require("node:fs");
  const { SourceMap, stripTypeScriptTypes } = /** @type {any} */ (require("node:module"));
  const { resolve, dirname, sep } = require("node:path");
  const { fileURLToPath, pathToFileURL } = require("node:url");

  /** @type {{file: string, lines?: [number, number][], all?: boolean}[]} */
  const entries = JSON.parse(readFileSync(process.env.RULETRACE_WATCH ?? "", "utf8"));
  const entryOf = new Map(entries.map(({ file }, entry) => [file, entry]));
  const parserText = require("node:process").binding("natives")[
    "internal/deps/acorn/acorn/dist/acorn"
  ];
  if (!parserText) throw new Error("this Node has no parser to lend");
  /** @type {any} */ const acorn = {};

  const [OPEN, CLOSE] = [" /*ruletrace*/", "/**/"];
  // The text before and after a node, for each form of probe. V8 reports an error at the same
  // place with these as without, and infers the same names for functions.
  const [STATEMENT, BRANCH, BODY, OPERAND] = [0, 1, 2, 3];
  const FORMS = [["#;"], ["{#;", "}"], ["(#,(", "))"], ["(#&&(", "))"]];
  // The keys under which an expression gives just a value, so that a probe may enclose it.
  const OPERANDS = /^(arguments|elements|expressions|right|init|test|update|consequent|alternate)$/;
  const MAP_URL = /\/\/[#@] sourceMappingURL=(\S+)\s*$/;
  const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

  /**
   * @template T
   * @param {() => T} action
   */
  function attempt(action) {
    try {
      return action();
    } catch {
      return undefined;
    }
  }

  /** @type {Map<string, File | undefined>} */ const matches = new Map();

  /** @param {string} name An absolute path. */
  function match(name) {
    if (!matches.has(name)) {
      const path = (attempt(() => realpathSync.native(name)) ?? name).replaceAll(sep, "/");
      const ends = path.split("/").map((_, i, parts) => entryOf.get(parts.slice(i).join("/")));
      const entry = ends.find((entry) => entry !== undefined);
      matches.set(name, entry === undefined ? undefined : { entry, path });
    }
    return matches.get(name);
  }

  /** @param {File | undefined} file */
  const hasLines = (file) => file && (entries[file.entry].all || entries[file.entry].lines?.length);

  /**
   * Gives a function from an offset to its line and column, which count from 0.
   * @param {string} text
   * @param {RegExp} newline
   */
  function positions(text, newline) {
    const starts = [0, ...Array.from(text.matchAll(newline), (end) => end.index + end[0].length)];
    return (/** @type {number} */ offset) => {
      let line = 0;
      for (let end = starts.length; end - line > 1; ) {
        const middle = (line + end) >> 1;
        if (starts[middle] <= offset) line = middle;
        else end = middle;
      }
      return [line, offset - starts[line]];
    };
  }

  /**
   * The text of a script's source map, and the paths of its sources. Most maps are of no interest,
   * and some are huge, so it is not parsed here.
   * @param {string} script
   * @param {string} text
   */
  function readMap(script, text) {
    const link = MAP_URL.exec(text.slice(text.lastIndexOf("sourceMappingURL=") - "//# ".length));
    if (!link) return undefined;
    const inline = /^data:.*?;base64,(.*)/.exec(link[1]);
    const home = inline ? script : fileURLToPath(new URL(link[1], pathToFileURL(script)));
    const json = String(inline ? Buffer.from(inline[1], "base64") : readFileSync(home));
    const field = (/** @type {RegExp} */ key) => JSON.parse(key.exec(json)?.[1] ?? "null");
    const root = field(/"sourceRoot":\s*("(?:[^"\\]|\\.)*")/) || "";
    /** @type {string[]} */
    const sources = field(/"sources":\s*(\[(?:[\s,]|"(?:[^"\\]|\\.)*")*\])/).map(
      (/** @type {string} */ source) => {
        const name = root ? `${root}/${source}` : source;
        return name.startsWith("file:") ? fileURLToPath(name) : resolve(dirname(home), name);
      });
    return { json, sources };
  }

  /**
   * The mappings of a source map, for the text with probes.
   * @param {string} mappings
   * @param {Shifts} shifts
   */
  function shiftMappings(mappings, shifts) {
    const lines = mappings.split(";");
    for (const [line, gains] of shifts) {
      let [column, next] = [0, 0];
      // A segment starts with its distance from the one before, as a VLQ with a sign bit.
      lines[line] &&= lines[line].replace(/(?<=^|,)[g-z0-9+/]*[A-Za-f]/g, (digits) => {
        let value = [...digits].reduceRight((sum, c) => sum * 32 + (BASE64.indexOf(c) % 32), 0);
        column += value / 2;
        while (gains[next]?.[0] <= column) value += 2 * gains[next++][1];
        for (digits = ""; value >= 32; value >>= 5) digits += BASE64[32 + (value % 32)];
        return digits + BASE64[value];
      });
    }
    return lines.join(";");
  }

  /** @param {string} text */
  function parse(text) {
    if (!acorn.parse) new Function("exports", "module", parserText)(acorn, {});
    // Some versions of Node run import attributes that their parser does not know.
    const plain = text.replace(/(?<=["'] *)(?:assert|with) *\{\s*type: *["']json["']\s*\}/g,
      (attributes) => " ".repeat(attributes.length));
    const options = { ecmaVersion: "latest", allowHashBang: true };
    return attempt(() => acorn.parse(plain, { ...options, allowReturnOutsideFunction: true })) ??
      acorn.parse(plain, { ...options, sourceType: "module" });
  }

  /**
   * The form of probe that a node can take, if any.
   * @param {Syntax} node
   * @param {Syntax} parent
   * @param {string} key
   */
  function formOf({ type, directive }, parent, key) {
    if (/Function|Class[EB]|Block|Empty|Pattern|Spread|Rest|Private/.test(type)) return undefined;
    if (/Statement|Declaration/.test(type)) {
      if (directive !== undefined || parent.type === "LabeledStatement") return undefined;
      if (Array.isArray(parent[key])) return STATEMENT;
      return key === "init" || key === "left" ? undefined : BRANCH;
    }
    if (key === "body" && parent.params) return BODY;
    if (key === "elements" && parent.type === "ArrayPattern") return undefined;
    const isOperand =
      OPERANDS.test(key) ||
      (key === "argument" && /Return|Throw|Spread|Await|Yield/.test(parent.type)) ||
      (key === "value" && parent.isInLiteral && !parent.shorthand);
    return isOperand ? OPERAND : undefined;
  }

  /**
   * The name that a node gives to the functions within it: `name` so far, or a new one.
   * @param {Syntax} node
   * @param {string} name
   * @param {boolean} isKey Whether `name` is a property's or a class's, which a key extends.
   * @returns {[string, boolean]}
   */
  function nameOf({ type, id, key, computed, left }, name, isKey) {
    if (key && !computed) return [`${isKey ? `${name}.` : ""}${key.name ?? key.value}`, true];
    const own = type === "AssignmentExpression" ? (left.property ?? left).name : id?.name;
    return own ? [own, type.startsWith("Class")] : [name, isKey];
  }

  /**
   * The functions that `locate` knows, outer ones first. Each has a probe for every statement, and
   * for every operand that is on another line than the probe around it.
   * @param {Syntax} tree
   * @param {Locator} locate
   */
  function findFunctions(tree, locate) {
    /** @type {Func[]} */ const functions = [];
    /** @type {Probe | undefined} The last probe, until something is evaluated. */ let fresh;
    /**
     * @param {Syntax} node
     * @param {Syntax} parent
     * @param {string} key
     * @param {{func?: Func, line?: number, name: [string, boolean]}} scope
     */
    function visit(node, parent, key, { func, line, name }) {
      name = nameOf(node, ...name);
      const form = func && formOf(node, parent, key);
      const place = form === undefined ? undefined : locate(node.start, true);
      if ((form !== OPERAND && form !== undefined) || key === "update") fresh = undefined;
      if (func && form !== undefined && place?.file === func.file) {
        if (form !== OPERAND || (place.line !== line && !fresh)) {
          func.probes.push((fresh = { node, form, places: [] }));
        }
        if (form !== OPERAND || place.line !== line) fresh?.places.push(place);
        line = place.line;
      }
      if (node.params) {
        const start = locate((parent.value === node ? parent : node).start);
        const end = locate(node.end - 1);
        const last = end && end.file === start?.file ? end.line : 0;
        func = start && { name: name[0], file: start.file, first: start.line, last, probes: [] };
        if (func) functions.push(func);
        [fresh, line, name] = [undefined, undefined, [name[0], false]];
      }
      const isTarget = key === "id" || key === "key" || (key === "left" && parent.operator === "=");
      if (/Literal|This|Super|Class|Pattern/.test(node.type)) fresh = undefined;
      if (node.type === "Identifier" && !isTarget) fresh = undefined;
      node.isInLiteral = parent.type === "ObjectExpression";
      for (const key in node) {
        for (const child of Array.isArray(node[key]) ? node[key] : [node[key]]) {
          if (child?.type) visit(child, node, key, { func, line, name });
        }
      }
      if (!isTarget) fresh = undefined;
    }
    visit(tree, {}, "", { name: ["(anonymous)", false] });
    return functions;
  }

  /**
   * The functions that an entry's `lines` ask for. A line that holds the start or the end of a
   * callback also has code of the function around it, so that is watched too.
   * @param {Func[]} functions
   */
  function selectFunctions(functions) {
    /** @type {Map<File, Set<Func>[]>} The functions of each line. */ const owners = new Map();
    for (const func of functions) {
      const lines = owners.get(func.file) ?? [];
      owners.set(func.file, lines);
      func.last = Math.max(func.first, func.last);
      for (let line = func.first; line <= func.last; line++) lines[line] = new Set([func]);
    }
    for (const func of functions) {
      const lines = owners.get(func.file) ?? [];
      for (const { line } of func.probes.flatMap((probe) => probe.places)) {
        (lines[line] ??= new Set()).add(func);
        [func.first, func.last] = [Math.min(func.first, line), Math.max(func.last, line)];
      }
    }
    return new Set([...owners].flatMap(([{ entry }, lines]) =>
      (entries[entry].lines ?? []).flatMap(([first, last]) =>
        lines.slice(first, last + 1).flatMap((owners) => [...owners]))));
  }

  /**
   * @param {string} text
   * @param {Probe[]} probes
   * @param {(offset: number) => number[]} position
   */
  function insertProbes(text, probes, position) {
    /** @type {[offset: number, order: number, text: string][]} */ const edits = [];
    for (const { node, form } of probes) {
      const [before, after] = FORMS[form];
      edits.push([node.start, form, before.replace("#", `++__ruletrace[${slot++}]`)]);
      if (after) edits.push([node.end, -form, after]);
    }
    /** @type {Shifts} */ const shifts = new Map();
    let [result, copied] = ["", 0];
    for (const [offset, , code] of edits.sort((a, b) => a[0] - b[0] || a[1] - b[1])) {
      const [line, column] = position(offset);
      if (!shifts.has(line)) shifts.set(line, []);
      shifts.get(line)?.push([column, OPEN.length + code.length + CLOSE.length]);
      result += text.slice(copied, offset) + OPEN + code + CLOSE;
      copied = offset;
    }
    return { result: result + text.slice(copied), shifts };
  }

  /**
   * @param {string} script
   * @param {string} text
   * @param {ReturnType<typeof readMap>} map
   */
  function instrument(script, text, map) {
    const position = positions(text, /\r\n?|[\n\u2028\u2029]/g);
    const payload = map && { ...JSON.parse(map.json), sources: map.sources, sourceRoot: "" };
    // A loader that compiles a file leaves its name as it is.
    const isCompiled = map?.sources.includes(script);
    /** @type {Locator[]} */ const locators = [];
    const file = match(script);
    if (file && hasLines(file) && !isCompiled) {
      const inFile = positions(text, /\n/g);
      locators.push((offset) => ({ file, line: inFile(offset)[0] + 1 }));
    }
    if (map?.sources.map(match).some(hasLines)) {
      const sourceMap = new SourceMap(payload);
      locators.push((offset, isExact) => {
        const [line, column] = position(offset);
        const found = sourceMap.findEntry(line, column);
        if (found.generatedLine !== line || (isExact && found.generatedColumn !== column)) return;
        const file = found.originalSource && match(found.originalSource);
        return file ? { file, line: found.originalLine + 1 } : undefined;
      });
    }
    const tree = parse(text);
    const all = locators.flatMap((locate) => findFunctions(tree, locate));
    const selected = selectFunctions(all);
    const watched = all.filter((func) => selected.has(func) || entries[func.file.entry].all);
    const probes = watched.flatMap((func) => func.probes.map(({ places }) =>
      ({ file: func.file, lines: places.map(({ line }) => line), isOnce: !selected.has(func) })));
    if (slot + probes.length > endSlot) return text;

    const firstSlot = slot;
    const { result, shifts } = insertProbes(text, watched.flatMap((func) => func.probes), position);
    const mappings = payload && shiftMappings(payload.mappings, shifts);
    emit({
      files: [],
      functions: watched.map(({ file, name, first, last }) => [file, [name, first, last]]),
      probes,
      slot: firstSlot,
      shifts: isCompiled ? undefined : [script, shifts],
    });
    if (!payload) return result;
    const json = Buffer.from(JSON.stringify({ ...payload, mappings })).toString("base64");
    return result.replace(MAP_URL, `//# sourceMappingURL=data:application/json;base64,${json}`);
  }

  /** @type {Map<string, [string, string]>} For a game that loads a file again and again. */
  const compiled = new Map();

  /**
   * The text of a script, with probes if any of it is watched and it can be parsed.
   * @param {string} script
   * @param {string} text
   * @param {string} [format]
   */
  function compile(script, text, format) {
    const [before, after] = compiled.get(script) ?? [];
    if (after && text === before) return after;
    if (/\+\+__ruletrace\[\d/.test(text)) return text; // two hooks may see one file
    const map = attempt(() => readMap(script, text));
    const files = [script, ...(map?.sources ?? [])].flatMap((name) => match(name) ?? []);
    if (files.length) emit({ files });
    if (!files.some(hasLines)) return text;
    const untyped = format?.endsWith("typescript") ? stripTypeScriptTypes : String;
    const result = attempt(() => instrument(script, untyped(text), map));
    compiled.set(script, [text, result ?? text]);
    return result ?? text;
  }

  /** @param {any} name What the game gave to `fs`, to read. */
  function read(name) {
    const path = attempt(() => resolve(name instanceof URL ? fileURLToPath(name) : name));
    const file = path && match(path);
    if (file && attempt(() => realpathSync.native(path))) emit({ files: [file] });
  }

  /**
   * What a hook for `import` returns.
   * @param {string} url
   * @param {{format?: string, source?: any}} loaded
   */
  function load(url, loaded) {
    if (!url.startsWith("file:")) return loaded;
    const { format = "", source } = loaded;
    read(new URL(url));
    if (!source || !/^(module|commonjs)/.test(format)) return loaded;
    const text = typeof source === "string" ? source : new TextDecoder().decode(source);
    const result = compile(fileURLToPath(url), text, format);
    return result === text ? loaded : { ...loaded, source: result };
  }

  /** @param {string} text */
  const strip = (text) => text.replace(/ \/\*ruletrace\*\/.*?\/\*\*\//g, "");
  return { compile, load, read, strip };
}

/**
 * Hooks into Node's loaders, and gives what the kit needs to report lines.
 * @param {(id: string) => any} require
 * @param {typeof instrumenter} makeInstrumenter
 * @param {() => void} onServing
 */
function recorder(require, makeInstrumenter, onServing) {
  const [fs, Module] = [require("node:fs"), require("node:module")];
  const { MessageChannel, receiveMessageOnPort } = require("node:worker_threads");

  const SLOTS = 1 << 24; // for each of two threads; only the pages in use take memory
  const counters = new Uint8ClampedArray(2 * SLOTS);
  Object.defineProperty(globalThis, "__ruletrace", { value: counters });

  /** @typedef {{file: File} & Record<"functions" | "lines" | "loading", Set<unknown>>} Code */
  /** @typedef {NonNullable<Loaded["probes"]>[0]} Counter */
  /** @type {Map<string, Code>} */ const code = new Map();
  /** @type {Set<Code>} */ const unreported = new Set();
  /** @type {{slot: number, probes: (Counter | undefined)[]}[]} */ const scripts = [];
  /** @type {Map<string, Shifts>} */ const shiftsOf = new Map();
  /** @type {Map<string, Set<number>>} The game's lines, by "step,entry". */ const ran = new Map();
  /** @type {any} For the files that another thread loads. */ let port;
  let isStarting = true;

  /**
   * @param {File} file
   * @param {"functions" | "lines" | "loading"} [key]
   * @param {any[]} items
   */
  function tell(file, key, items = []) {
    let known = code.get(file.path);
    if (!known) {
      known = { file, functions: new Set(), lines: new Set(), loading: new Set() };
      code.set(file.path, known);
      unreported.add(known);
    }
    for (const item of items) {
      if (key && known[key].size < known[key].add(item).size) unreported.add(known);
    }
  }

  /** @param {Loaded} loaded */
  function add({ files, functions = [], probes = [], slot = 0, shifts }) {
    for (const file of files) tell(file);
    for (const [file, func] of functions) tell(file, "functions", [func]);
    for (const { file, lines } of probes) tell(file, "lines", lines);
    if (probes.length) scripts.push({ slot, probes });
    if (shifts) shiftsOf.set(...shifts);
  }

  function receive() {
    for (let next; port && (next = receiveMessageOnPort(port)); ) add(next.message);
  }

  /**
   * Clears the counters, and calls `use` for each that was not 0.
   * @param {(probe: Counter, slot: number) => unknown} [use] Returns true to hear no more of it.
   */
  function take(use) {
    receive();
    for (const { slot, probes } of scripts) {
      for (let i = 0; i < probes.length; i++) {
        if (counters[slot + i] === 0) continue;
        counters[slot + i] = 0;
        const probe = probes[i];
        if (probe && use?.(probe, slot + i) === true) probes[i] = undefined;
      }
    }
  }

  /** Takes what has run so far. The result puts it back, in place of what has run since. */
  function setAside() {
    /** @type {number[]} */ const earlier = [];
    take((_, slot) => earlier.push(slot));
    return () => {
      take();
      for (const slot of earlier) counters[slot] = 1;
    };
  }

  const takeLoading = () => take(({ file, lines }) => tell(file, "loading", lines));

  /**
   * @param {any} owner
   * @param {string} name
   * @param {(original: Function, self: any, args: any[]) => unknown} apply
   */
  function intercept(owner, name, apply) {
    owner[name] = new Proxy(owner[name], { apply });
  }

  const { compile, load, read, strip } = makeInstrumenter(require, 0, SLOTS, add);
  intercept(Module.prototype, "_compile", (original, module, [text, script, format, ...rest]) => {
    const restore = isStarting ? undefined : setAside();
    try {
      return original.call(module, compile(script, text, format), script, format, ...rest);
    } finally {
      if (!isStarting) takeLoading();
      restore?.();
    }
  });
  for (const owner of [fs, fs.promises]) {
    for (const name of ["readFile", "readFileSync", "open", "openSync"].filter((n) => owner[n])) {
      intercept(owner, name, (original, self, args) => {
        if (!name.startsWith("open") || !/^[wa]/.test(args[1])) read(args[0]);
        return original.apply(self, args);
      });
    }
  }
  Module.syncBuiltinESMExports();

  if (Module.registerHooks) {
    /** @type {(url: string, context: object, next: Function) => unknown} */
    const hook = (url, context, next) => load(url, next(url, context));
    Module.registerHooks({ load: hook });
  } else if (Module.register) {
    const { port1, port2 } = new MessageChannel();
    port = port1;
    const hooks = `import { createRequire } from "node:module";
      let hook;
      export function initialize(port) {
        const emit = (loaded) => port.postMessage(loaded);
        hook = (${makeInstrumenter})(createRequire(process.execPath), ${SLOTS}, ${2 * SLOTS}, emit);
      }
      export const load = async (url, context, next) => hook.load(url, await next(url, context));`;
    Module.register(`data:text/javascript,${encodeURIComponent(hooks)}`, {
      data: port2,
      transferList: [port2],
    });
  }
  intercept(Function.prototype, "toString", (original, self) => strip(original.call(self)));

  return {
    load,
    onServing,
    setAside,
    /** What has run since the last call belongs to no step. */
    skip() {
      if (isStarting) takeLoading();
      else take();
      isStarting = false;
    },
    /** @param {number} step The one to which it belongs. */
    endStep(step) {
      take(({ file, lines, isOnce }) => {
        const key = `${step},${file.entry}`;
        if (!ran.has(key)) ran.set(key, new Set());
        for (const line of lines) ran.get(key)?.add(line);
        return isOnce;
      });
    },
    /** The fields of the reply. */
    write() {
      const lines = Array.from(ran, ([key, lines]) => `[${key},${[...lines]}]`);
      const news = Array.from(unreported, ({ file: { entry, path }, ...sets }) => {
        const lists = Object.entries(sets).map(([key, set]) => [key, [...set]]);
        return { file: entry, path, ...(sets.functions.size ? Object.fromEntries(lists) : {}) };
      });
      ran.clear();
      unreported.clear();
      return `,"lines":[${lines}],"code":${JSON.stringify(news)}`;
    },
    /**
     * The column of a stack frame as it would be without probes.
     * @param {string} script
     * @param {number} line
     * @param {number} column
     */
    column(script, line, column) {
      receive();
      for (const [at, length] of shiftsOf.get(script)?.get(line - 1) ?? []) {
        if (at < column) column = Math.max(column - length, at + 1);
      }
      return column;
    },
  };
}

const RECORDER = "ruletrace.recorder";
/** @type {ReturnType<typeof recorder> | undefined} */
const watch = Reflect.get(globalThis, Symbol.for(RECORDER));

/** Whether this is the main thread of a script that has no channel to a parent. */
function canRestart() {
  const isScript = process.argv[1] && !process.execArgv.some((flag) => /^(-e|--eval)\b/.test(flag));
  return isScript && require("node:worker_threads").isMainThread && !process.send;
}

/**
 * Runs the program again under a recorder, and ends as that does. It returns if the program did
 * not get as far as serving, so that this process can serve, without lines.
 */
function restartWatched() {
  const folder = fs.mkdtempSync(path.join(require("node:os").tmpdir(), "ruletrace-"));
  const removal = { recursive: true, force: true };
  const slot = `globalThis[Symbol.for("${RECORDER}")]`;
  // Under a name that is no path, this code is never the site of an error.
  const start = `${slot} = (${recorder})(require, ${instrumenter}, onServing);`;
  fs.writeFileSync(path.join(folder, "watch.cjs"), `
    const onServing = () => require("node:fs").rmSync(__dirname, ${JSON.stringify(removal)});
    require("node:vm").compileFunction(${JSON.stringify(start)}, ["require", "onServing"],
      { filename: "node:ruletrace" })(require, onServing);
    process.argv.splice(1, 1);
    process.mainModule = undefined;
    setImmediate(require("node:module").runMain);`);
  const hook = `export async function load(url, context, next) {
    const loaded = await next(url, context, next);
    return ${slot}?.load(url, loaded) ?? loaded; }`;
  const flags = "register" in require("node:module") ? [] : // before Node 18.19
    ["--experimental-loader", `data:text/javascript,${encodeURIComponent(hook)}`];
  const { status, signal } = require("node:child_process").spawnSync(
    process.execPath,
    [...process.execArgv, ...flags, path.join(folder, "watch.cjs"), ...process.argv.slice(1)],
    { stdio: "inherit" },
  );
  if (fs.existsSync(folder)) return fs.rmSync(folder, removal);
  process.removeAllListeners("exit");
  if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
  process.exit(status ?? 1);
}

// ---- Failures ----

// A line of a stack is "at NAME (FILE:LINE:COLUMN)" or "at FILE:LINE:COLUMN".
const FRAME = /^ +at (?:async )?(?:.*? \((?=.*\)$))?(.+):(\d+):(\d+)\)?$/gm;
const ENGINE_FOLDER = require.main?.path ?? process.cwd();

/**
 * A name for the file that is the same in every checkout.
 * @param {string} file
 */
function shortName(file) {
  const parts = path.relative(ENGINE_FOLDER, file).split(path.sep);
  const isOutside = parts[0] === ".." || path.isAbsolute(parts.join(path.sep));
  return (isOutside ? parts.filter((part) => part !== "..").slice(-2) : parts).join("/");
}

/**
 * The type of `error`, and the innermost place of the game's in its stack. The column tells apart
 * the places of a bundle that is all one line.
 * @param {Error} error
 */
function siteOf(error) {
  const frames = String(error.stack).replace(`: ${error.message}`, ""); // it may quote a stack
  for (const [, source, line, column] of frames.matchAll(FRAME)) {
    const file = source.startsWith("file:///") ? fileURLToPath(source) : source;
    if (path.isAbsolute(file) && file !== __filename) {
      const position = `${line}:${watch?.column(file, Number(line), Number(column)) ?? column}`;
      return `${error.constructor.name} at ${shortName(file)}:${position}`;
    }
  }
  return error.constructor.name;
}

/** @param {unknown} thrown */
function describe(thrown) {
  if (!(thrown instanceof Error)) return `the rule threw ${inspect(thrown)}`;
  const [summary, detail] = [String(thrown), inspect(thrown)];
  return detail.startsWith(summary) ? detail : `${summary}\n${detail}`;
}

/**
 * The fields of the reply for a rule that threw, or whose bot did.
 * @param {unknown} thrown
 * @param {Trace} trace
 */
function writeFailure(thrown, { bot, misuse, stepInHand }) {
  if (misuse) [thrown, stepInHand, bot] = [misuse.thrown, misuse.step, undefined];
  if (bot) thrown = bot.thrown;
  const text = (bot ? `the bot of the choice "${bot.name}" failed: ` : "") + describe(thrown);
  const site = thrown instanceof Error ? `,"site":${writeMessage(siteOf(thrown))}` : "";
  return `"error":${writeMessage(text)},"step":${bot?.step ?? stepInHand}${site}`;
}

// ---- Serving ----

/**
 * Plays a scenario, and gives the fields of its reply.
 * @param {Request} request
 * @param {Rule | undefined} rule
 */
async function answer(request, rule) {
  if (!rule) {
    const unknown = new Error(`this engine has no rule "${request.rule}"`);
    return `"error":${writeMessage(describe(unknown))}`;
  }
  const trace = new Trace(request);
  watch?.skip();
  try {
    playInHand = new Play(trace);
    const result = /** @type {any} */ (await rule(request.given ?? {}, playInHand));
    let isOver = true;
    if (typeof result?.next === "function") isOver = await trace.follow(result);
    else trace.finishStep(result);
    if (trace.bot) throw trace.bot.thrown;
    if (trace.misuse) throw trace.misuse.thrown;
    const isDone = isOver && (trace.tellsEnding || !trace.isComplete);
    return trace.writeSteps() + trace.writeLists() + (isDone ? ',"done":true' : "");
  } catch (thrown) {
    trace.watch?.endStep(trace.stepInHand);
    const isFailure = trace.bot || trace.misuse || !(thrown instanceof Reject);
    if (isFailure) return writeFailure(thrown, trace) + trace.writeLists();
    return `${trace.writeSteps()}${trace.writeLists()},"rejected":${writeMessage(thrown.message)}`;
  } finally {
    playInHand = undefined;
  }
}

const neverWoken = new Int32Array(new SharedArrayBuffer(4));

/**
 * Returns only when all is written, so no other output of this thread can land inside it.
 * @param {number} fd
 * @param {Uint8Array} bytes
 */
function writeAll(fd, bytes) {
  for (let written = 0; written < bytes.length; ) {
    try {
      written += fs.writeSync(fd, bytes, written);
    } catch (error) {
      // Node makes its pipes non-blocking, and has no way to wait for room in one.
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EAGAIN") throw error;
      Atomics.wait(neverWoken, 0, 0, 1);
    }
  }
}

/** Sends what the game prints to standard error, and at once, so that a crash loses none of it. */
function divertPrints() {
  /** @type {(chunk: any, ...rest: any[]) => boolean} */
  const log = (chunk, ...rest) => {
    const done = typeof rest.at(-1) === "function" ? rest.pop() : undefined;
    writeAll(2, Buffer.from(chunk, rest[0]));
    if (done) process.nextTick(done);
    return true;
  };
  process.stdout.write = process.stderr.write = log;
}

/**
 * Connects to ruletrace if it listens, and gives the secret. The game's children get neither.
 * @returns {import("node:net").Socket | undefined}
 */
function connect() {
  const { RULETRACE_CONNECT: address, RULETRACE_TOKEN: token } = process.env;
  if (!address) return undefined;
  delete process.env.RULETRACE_CONNECT;
  delete process.env.RULETRACE_TOKEN;
  const [host, port] = address.split(":");
  const socket = require("node:net").connect({ host, port: Number(port), allowHalfOpen: true });
  socket.setNoDelay().write(`${token}\n`);
  return socket;
}

/** Messages gather here, and go out together when asked to, or when they are many or old. */
class Outbox {
  #text = "";
  #flushedAt = 0n;
  #clock = process.hrtime.bigint; // a game may go on to fake its clocks

  /** @param {import("node:net").Socket} [socket] In the place of standard output. */
  constructor(socket) {
    this.socket = socket;
  }

  /** @param {string} json */
  async send(json) {
    this.#text += `\x1e${json}\n`;
    const ageMs = Number(this.#clock() - this.#flushedAt) / 1e6;
    if (this.#text.length >= FLUSH_LENGTH || ageMs >= FLUSH_AFTER_MS) await this.flush();
  }

  async flush() {
    const { socket } = this;
    if (!socket) writeAll(1, Buffer.from(this.#text));
    else if (this.#text) await new Promise((written) => socket.write(this.#text, written));
    this.#text = "";
    this.#flushedAt = this.#clock();
  }
}

/**
 * Yields the whole lines that have arrived, each time that there are some.
 * @param {import("node:stream").Readable} input
 */
async function* arrivals(input) {
  let partial = "";
  for await (const chunk of input.setEncoding("utf8")) {
    const lines = /** @type {string} */ (chunk).split("\n");
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? "";
    yield lines;
  }
  yield [partial];
}

/**
 * Greets, answers requests until the input ends, and then ends the process.
 * @param {string} name
 * @param {Record<string, Rule>} rules Each under its name, or under `NAME@EDITION`.
 * @param {{version?: string, dice?: "own"}} [options] An engine that keeps its own generator says
 *   `dice: "own"`, and seeds it from `play.seed`.
 * @returns {Promise<never>}
 */
async function serve(name, rules, { version, dice } = {}) {
  const announced = Object.entries(rules).map(([key, rule]) => {
    const [name, edition] = key.split(/@(.*)/);
    return { name, edition, rule };
  });
  const byName = new Map(announced.map(({ name, rule }) => [name, rule]));
  const socket = connect();
  const outbox = new Outbox(socket);
  divertPrints();
  watch?.onServing();
  const lines = watch && true;
  const greeting = { protocol: 1, name, version, dice, rules: announced, offset: true, lines };
  await outbox.send(JSON.stringify(greeting, [...Object.keys(greeting), "edition"]));
  await outbox.flush();
  for await (const lines of arrivals(socket ?? process.stdin)) {
    for (const line of lines.filter((line) => line.trim())) {
      const request = readRequest(line);
      await outbox.send(`{"id":${request.id},${await answer(request, byName.get(request.rule))}}`);
    }
    await outbox.flush();
  }
  process.exit(); // the game's timers must not keep the engine alive
}

if (process.env.RULETRACE_WATCH && !watch && canRestart()) restartWatched();

module.exports = { serve, random, Play, Reject };
