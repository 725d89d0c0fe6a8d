// @ts-check
// Steps through each game. Its log has only what changed, which is added up to a whole outcome.
"use strict";
{
  /**
   * @template {keyof HTMLElementTagNameMap} Tag
   * @param {Element} parent
   * @param {Tag} tag
   * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
   */
  const add = (parent, tag, properties = {}) =>
    parent.appendChild(Object.assign(document.createElement(tag), properties));

  /** @param {HTMLTableSectionElement} step */
  const fieldsOf = (step) => Array.from(step.rows).filter((row) => row.matches(".field"));

  /**
   * A row for each field at the last of these steps, with what it held before if it changed there.
   * @param {HTMLTableSectionElement[]} steps
   */
  const outcomeAfter = (steps) => {
    const latest = new Map();
    const earlier = new Map();
    for (const row of steps.flatMap(fieldsOf)) {
      const path = row.cells[0].textContent;
      earlier.set(path, latest.get(path));
      latest.set(path, row);
    }
    return Array.from(latest, ([path, source]) => {
      const row = source.cloneNode(true);
      row.classList.remove("start");
      for (const bold of row.querySelectorAll("b")) {
        const cell = bold.parentElement;
        const before = earlier.get(path)?.cells[cell.cellIndex].textContent;
        if (source.parentElement !== steps.at(-1)) bold.replaceWith(bold.textContent);
        else if (before) add(cell, "span", { className: "faint", textContent: ` was ${before}` });
      }
      return row;
    });
  };

  /**
   * Scrolls the pane alone, and not the page.
   * @param {HTMLElement} pane
   * @param {Element | null} part
   */
  const reveal = (pane, part) => {
    if (!part) return;
    const [outer, inner] = [pane.getBoundingClientRect(), part.getBoundingClientRect()];
    const top = outer.top + (pane.querySelector("thead")?.offsetHeight ?? 0);
    if (inner.top < top || inner.bottom > outer.bottom) {
      pane.scrollTop += inner.top - top - Math.max(0, outer.bottom - top - inner.height) / 2;
    }
  };

  /** @param {HTMLElement} game */
  const addStepper = (game) => {
    const log = /** @type {HTMLElement} */ (game.querySelector(".log"));
    const steps = Array.from(log.querySelectorAll("tbody"));
    const first = Number(game.dataset.first);
    const key = steps.findIndex((step) => step.matches(".key"));

    const controls = add(game, "div", { className: "controls" });
    log.parentElement.before(controls);
    const back = add(controls, "button", { textContent: "←", ariaLabel: "Previous step" });
    const next = add(controls, "button", { textContent: "→", ariaLabel: "Next step" });
    const slider = add(controls, "input", { type: "range", max: `${steps.length - 1}` });
    slider.ariaLabel = "Step";
    const toKey = add(controls, "button", { textContent: `Go to step ${first + key}` });

    const pane = add(log.parentElement, "div", { className: "outcome" });
    const table = add(pane, "table");
    table.append(log.querySelector("thead").cloneNode(true));
    const body = add(table, "tbody");

    /** @param {number} wanted */
    const show = (wanted) => {
      slider.value = `${wanted}`;
      const at = slider.valueAsNumber; // which the slider has kept within its range
      steps.forEach((step, index) => step.classList.toggle("current", index === at));
      table.rows[0].cells[0].textContent = `after step ${first + at}`;
      body.replaceChildren(...outcomeAfter(steps.slice(0, at + 1)));
      reveal(log, steps[at]);
      reveal(pane, body.querySelector(".differs") ?? body.querySelector("b"));
      for (const chart of game.querySelectorAll("svg")) {
        const share = Math.min(1, (first + at) / Number(chart.dataset.last));
        chart.style.setProperty("--share", `${share}`);
      }
    };
    back.onclick = () => show(slider.valueAsNumber - 1);
    next.onclick = () => show(slider.valueAsNumber + 1);
    toKey.onclick = () => show(key);
    slider.oninput = () => show(slider.valueAsNumber);
    steps.forEach((step, index) => step.addEventListener("click", () => show(index)));
    game.classList.add("stepping");
    show(key);
  };

  for (const game of document.querySelectorAll(".game")) {
    addStepper(/** @type {HTMLElement} */ (game));
  }
}
