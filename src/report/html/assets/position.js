// @ts-check
// Draws the position after a step. The log has only what changed, so its rows are added up.
/* global add, hasAll */
/* exported readLog, isWanted, drawPosition */
"use strict";

/**
 * @typedef {object} Field One row of the log.
 * @property {HTMLTableRowElement} row
 * @property {number} step
 * @property {string} path
 * @property {string} item The start of the path, which leads to a unit, a card or the like.
 * @property {string} name That item's.
 * @property {Field} [earlier] The same field's row before this one.
 *
 * @typedef {object} View
 * @property {string[]} words That a field must have.
 * @property {string} only A selector that its row must match.
 * @property {number} room For about so many rows of a position.
 */

/**
 * The fields of each step.
 * @param {HTMLTableSectionElement[]} steps
 */
const readLog = (steps) => {
  const [latest, names] = [new Map(), new Map()];
  return steps.map((section, step) =>
    Array.from(section.querySelectorAll("tr"))
      .filter((row) => row.matches(".field"))
      .map((row) => {
        const label = row.cells[0];
        const item = label.querySelector("i")?.textContent ?? "";
        const name = label.querySelector("q")?.textContent ?? "";
        const path = label.textContent.slice(0, label.textContent.length - name.length);
        if (name) names.set(item, name);
        /** @type {Field} */
        const field = { row, step, path, item, name: names.get(item) ?? "" };
        field.earlier = latest.get(path);
        latest.set(path, field);
        return field;
      }),
  );
};

/**
 * @param {Field} field
 * @param {View} view
 */
const isWanted = ({ row, path, name }, { words, only }) =>
  row.matches(only) &&
  (words.length === 0 ||
    hasAll([path, name, ...Array.from(row.cells, (cell) => cell.textContent)].join(" ")
      .toLowerCase(), words));

const drawPosition = (() => {
  const SMALL_STATE = 24; // so many fields are seen at once, and had better stay in their places
  const SHORT_VALUE = 24; // characters

  /**
   * As in the log, it may break before a dot or a bracket, and after an underscore.
   * @param {Element} element
   * @param {string} path
   */
  const setPath = (element, path) =>
    element.replaceChildren(
      ...path.split(/(?=[.[])|(?<=_)/).flatMap((part) => [part, document.createElement("wbr")]),
    );

  /**
   * @param {Field | undefined} field
   * @param {number} side
   */
  const valueOf = (field, side) => field?.row.cells[side + 1].textContent;

  /**
   * @param {Field | undefined} field A row of a board.
   * @param {number} side
   */
  const cellsOf = (field, side) => {
    const cell = field?.row.cells[side + 1];
    if (!cell || cell.matches(".absent")) return [];
    return cell.textContent.includes("\t") ? cell.textContent.split("\t") : [...cell.textContent];
  };

  /**
   * @param {Element} parent
   * @param {Field[]} rows
   * @param {number} side
   * @param {number} step
   * @param {boolean} compares
   */
  const drawGrid = (parent, rows, side, step, compares) => {
    const width = Math.max(...rows.map((field) => cellsOf(field, side).length));
    const table = add(add(parent, "div", { className: "frame" }), "table", { className: "board" });
    table.style.setProperty("--columns", `${width + 1}`);
    table.style.setProperty("--rows", `${rows.length + 1}`);
    const ruler = table.insertRow();
    for (let x = -1; x < width; x++) add(ruler, "th", { textContent: x < 0 ? "" : `${x}` });
    for (const field of rows) {
      const line = table.insertRow();
      add(line, "th", { textContent: /\d+(?=\]$)/.exec(field.path)[0] });
      const before = field.step === step ? cellsOf(field.earlier, side) : [];
      const rival = compares && field.row.matches(".differs") ? cellsOf(field, 1 - side) : null;
      cellsOf(field, side).forEach((text, x) => {
        const changed = x < before.length && before[x] !== text;
        const cell = add(line, "td", { textContent: text === "null" ? "" : text });
        cell.title = `${field.path}[${x}]${changed ? ` was ${before[x]}` : ""}`;
        cell.classList.toggle("empty", /^[.0·_-]$/.test(text));
        cell.classList.toggle("word", /[ -~]{3}/.test(text));
        cell.classList.toggle("changed", changed);
        cell.classList.toggle("differs", rival !== null && rival[x] !== text);
      });
    }
  };

  /**
   * Where both sides have the same, one grid stands for both.
   * @param {Element} parent
   * @param {string} path
   * @param {Field[]} rows
   * @param {number} step
   * @param {boolean} compares
   */
  const drawBoard = (parent, path, rows, step, compares) => {
    const last = rows[0].row.cells.length - 2;
    const isOne = rows.every((field) => valueOf(field, 0) === valueOf(field, last));
    for (const side of isOne ? [last] : [0, 1]) {
      if (rows.every((field) => cellsOf(field, side).length === 0)) continue;
      const figure = add(parent, "figure", { className: isOne ? "" : "half" });
      const caption = add(figure, "figcaption");
      const whose = isOne ? (last ? "on both sides" : "") : ["old", "new"][side];
      setPath(add(caption, "code"), path);
      if (rows[0].name) add(caption, "q", { textContent: rows[0].name });
      add(caption, "span", { className: isOne ? "faint" : whose, textContent: ` ${whose}` });
      drawGrid(figure, rows, side, step, compares);
    }
  };

  /**
   * A copy of its row, with what it held before if it changed in this step.
   * @param {Field} field
   * @param {number} step
   * @param {boolean} compares
   */
  const rowOf = (field, step, compares) => {
    const row = /** @type {HTMLTableRowElement} */ (field.row.cloneNode(true));
    row.hidden = false;
    row.classList.remove("start", ...(compares ? [] : ["differs"]));
    row.querySelector("q")?.remove();
    if (field.item) setPath(row.cells[0], field.path.slice(field.item.length + 1));
    row.cells[0].title = field.path;
    const isNow = field.step === step;
    for (const mark of row.matches(".differs") || isNow ? [] : row.querySelectorAll("mark")) {
      mark.replaceWith(...mark.childNodes);
    }
    for (const bold of row.querySelectorAll("b")) {
      const cell = /** @type {HTMLTableCellElement} */ (bold.parentElement);
      const before = valueOf(field.earlier, cell.cellIndex - 1);
      if (!isNow) bold.replaceWith(...bold.childNodes);
      else if (before?.length <= SHORT_VALUE) {
        cell.append(" ");
        add(add(cell, "span", { className: "faint", textContent: "was " }), "bdi").append(before);
      }
    }
    return row;
  };

  /**
   * @param {Field[]} fields
   * @param {(field: Field) => string} keyOf
   */
  const grouped = (fields, keyOf) => {
    /** @type {Map<string, Field[]>} */
    const groups = new Map();
    for (const field of fields) {
      const key = keyOf(field);
      (groups.get(key) ?? groups.set(key, []).get(key)).push(field);
    }
    return groups;
  };

  /**
   * @param {HTMLTableElement} table
   * @param {Field[]} fields Those of one item, or a single one of none.
   * @param {HTMLTableRowElement[]} rows
   */
  const drawItem = (table, fields, rows) => {
    const { item, name, row } = fields.reduce((a, b) => (b.step > a.step ? b : a));
    const body = add(table, "tbody", { className: item ? "whole" : "" });
    if (item) {
      const heading = add(body.insertRow(), "th", { colSpan: row.cells.length });
      if (name) add(heading, "q", { textContent: name });
      setPath(add(heading, "code"), item);
    }
    body.append(...rows);
  };

  /**
   * What differs or is blamed comes first, as whole items and boards. Then come the other boards,
   * and in a large state the items that changed.
   * @param {Element} pane
   * @param {() => HTMLTableElement} lastTable That of the pane's end, which is added if need be.
   * @param {Field[][]} log Up to the step.
   * @param {boolean} compares Whether both sides are still playing.
   * @param {View} view
   * @returns {number} The fields that there was no room for.
   */
  return (pane, lastTable, log, compares, view) => {
    const step = log.length - 1;
    const latest = new Map(log.flat().map((field) => [field.path, field]));
    const fields = [...latest.values()].filter((it) => !it.row.matches(".gone"));
    /** @param {Field} field */
    const differs = ({ row }) => compares && row.matches(".differs");
    /** @param {Field} field */
    const changed = (field) => field.step === step && !field.row.matches(".start, .ignored");
    /** @param {Field} field */
    const isShown = (field) =>
      isWanted(field, view) &&
      (view.only === "*" || (field.row.cells.length > 2 ? differs(field) : changed(field)));

    /** @param {Field} field */
    const standsOut = (field) => differs(field) || field.row.matches(".blamed");

    const onBoards = fields.filter(({ row }) => row.matches(".row"));
    const others = fields.filter(({ row }) => !row.matches(".row"));
    const items = [...grouped(others, (it) => (it.item ? `${it.item}.` : it.path)).values()];
    /** @param {Field[]} item */
    const rank = (item) =>
      item.some(standsOut) ? 0 : others.length > SMALL_STATE && item.some(changed) ? 1 : 2;
    const boardsRank = onBoards.some(standsOut) ? 0 : 1;
    let [drawn, leftOut] = [0, 0];
    for (const wanted of [0, 1, 2]) {
      if (wanted === boardsRank) {
        const boards = [...grouped(onBoards, (it) => it.path.replace(/\[\d+\]$/, ""))];
        for (const [path, rows] of boards.filter(([, each]) => each.some(isShown))) {
          const shelf = pane.querySelector(".boards") ?? add(pane, "div", { className: "boards" });
          drawBoard(shelf, path, rows, step, compares);
        }
      }
      for (const item of items.filter((each) => rank(each) === wanted)) {
        const shown = item.filter(isShown);
        if (item.length > SMALL_STATE) shown.sort((a, b) => +standsOut(b) - +standsOut(a));
        if (drawn >= view.room) leftOut += shown.length;
        else if (shown.length) {
          drawItem(lastTable(), item, shown.map((it) => rowOf(it, step, compares)));
          drawn += shown.length;
        }
      }
    }
    return leftOut;
  };
})();
