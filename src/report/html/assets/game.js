// @ts-check
// Steps through each game, by its controls, the arrow keys or the page's address.
/* global add, wordsIn, STEP_ADDRESS, readLog, isWanted, drawPosition */
"use strict";
{
  const ROWS_AT_FIRST = 150; // of a position; to lay out more would make each step lag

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

  /**
   * Scrolls a board that is larger than its frame to the cell of most interest.
   * @param {Element} frame
   */
  const centre = (frame) => {
    const cell = frame.querySelector(".differs") ?? frame.querySelector(".changed");
    if (!cell) return;
    const [outer, inner] = [frame.getBoundingClientRect(), cell.getBoundingClientRect()];
    frame.scrollTo(inner.x - outer.x - outer.width / 2, inner.y - outer.y - outer.height / 2);
  };

  /**
   * What must be open for the game to show: its own fold, and that of its case in a matrix.
   * @param {Element} game
   */
  const foldsOf = (game) =>
    [game.closest("details"), game.closest(".more")?.parentElement.querySelector("details")]
      .filter(Boolean);

  /**
   * @param {HTMLElement} game
   * @param {number} count Of steps.
   * @param {boolean} hasTwoSides
   */
  const addControls = (game, count, hasTwoSides) => {
    const panes = game.querySelector(".panes");
    const bar = add(game, "div", { className: "controls", hidden: count === 1 });
    panes.before(bar);
    const position = add(panes, "div", { className: "position" });
    const title = add(position, "div", { className: "title" });
    const tools = add(position, "div", { className: "tools" });
    const search = add(tools, "input", { type: "search", placeholder: "Search the fields" });
    search.ariaLabel = search.placeholder;
    const label = add(tools, "label");
    const only = add(label, "input", { type: "checkbox" });
    label.append(hasTwoSides ? " only differences" : " only changes");
    const remark = game.querySelector(".key em").textContent;
    return {
      back: add(bar, "button", { className: "back", textContent: "←", ariaLabel: "Previous step" }),
      next: add(bar, "button", { className: "next", textContent: "→", ariaLabel: "Next step" }),
      slider: add(bar, "input", { type: "range", max: `${count - 1}`, ariaLabel: "Step" }),
      toKey: add(bar, "button", { className: "to-key", textContent: remark }),
      onward: add(bar, "button", {
        className: "onward",
        textContent: "next difference",
        hidden: !hasTwoSides,
      }),
      pane: add(position, "div", { className: "outcome" }),
      title,
      search,
      only,
    };
  };

  /**
   * @param {HTMLElement} game
   * @param {number} index Its place among the page's games.
   */
  const addStepper = (game, index) => {
    const log = /** @type {HTMLElement} */ (game.querySelector(".log"));
    const head = log.querySelector("thead");
    const steps = Array.from(log.querySelectorAll("tbody"));
    const fields = readLog(steps);
    const [first, start] = [Number(game.dataset.first), Number(game.dataset.start)];
    const key = steps.findIndex((step) => step.matches(".key"));
    const differing = steps.flatMap((step, at) =>
      at === key || step.querySelector(".differs") ? [at] : [],
    );
    const hasTwoSides = head.rows[0].cells.length > 2;
    const { back, next, slider, toKey, onward, pane, title, search, only } = addControls(
      game, steps.length, hasTwoSides);
    let room = ROWS_AT_FIRST;
    const view = () => ({
      room,
      words: wordsIn(search),
      only: !only.checked ? "*" : hasTwoSides ? ".differs" : ":not(.start)",
    });

    /** @param {number} at */
    const draw = (at) => {
      const [, ...heading] = steps[at].rows[0].cells[0].cloneNode(true).childNodes;
      title.replaceChildren();
      add(title, "a", {
        href: `#game-${index + 1}-step-${first + at}`,
        textContent: `Step ${first + at}`,
        title: "A link to this step",
      });
      title.append(...heading);
      pane.replaceChildren();
      const ended = [...steps[at].querySelectorAll("td")].filter((cell) => cell.matches(".ended"));
      const lastTable = () => {
        if (pane.lastChild instanceof HTMLTableElement) return pane.lastChild;
        const table = add(pane, "table");
        table.classList.add(...ended.map((cell) => `ended-${cell.cellIndex}`));
        table.append(head.cloneNode(true));
        table.rows[0].cells[0].textContent = "field";
        return table;
      };
      const events = Array.from(steps[at].querySelectorAll(".event"), (row) => row.cloneNode(true));
      if (events.length) add(lastTable(), "tbody").append(...events);
      const leftOut = drawPosition(pane, lastTable, fields.slice(0, at + 1), !ended.length, view());
      if (leftOut) {
        add(add(pane, "p"), "button", { textContent: `Show ${leftOut} more` }).onclick = () => {
          const { scrollTop } = pane;
          room = Infinity;
          draw(at);
          pane.scrollTop = scrollTop;
        };
      }
      if (!pane.firstChild) add(pane, "p", { className: "faint", textContent: "No such fields." });
      pane.querySelectorAll(".frame").forEach(centre);
      pane.scrollTop = 0;
      reveal(pane, pane.querySelector(".differs, .blamed"));
    };

    /** @param {number} wanted */
    const show = (wanted) => {
      slider.value = `${wanted}`;
      const at = slider.valueAsNumber; // which the slider has kept within its range
      log.querySelector(".current")?.classList.remove("current");
      steps[at].classList.add("current");
      onward.disabled = differing.length === 1 && at === key;
      draw(at);
      reveal(log, steps[at]);
      for (const chart of game.querySelectorAll("svg")) {
        const share = Math.min(1, (first - start + at) / Number(chart.dataset.last));
        chart.style.setProperty("--share", `${share}`);
      }
    };

    /** @param {number} by */
    const move = (by) => show(slider.valueAsNumber + by);
    back.onclick = () => move(-1);
    next.onclick = () => move(1);
    slider.oninput = () => move(0);
    toKey.onclick = () => show(key);
    onward.onclick = () => show(differing.find((at) => at > slider.valueAsNumber) ?? differing[0]);
    search.oninput = only.oninput = () => {
      const wanted = view();
      for (const field of fields.flat()) field.row.hidden = !isWanted(field, wanted);
      move(0);
    };
    steps.forEach((step, at) => step.addEventListener("click", () => show(at)));
    game.classList.add("stepping");
    for (const fold of foldsOf(game)) fold.addEventListener("toggle", () => move(0));
    show(key);
    return { game, move, goTo: (/** @type {number} */ step) => show(step - first) };
  };

  const steppers = Array.from(document.querySelectorAll(".game"), addStepper);

  /** @param {Element} game */
  const heightInView = (game) => {
    const { top, bottom } = game.getBoundingClientRect();
    return Math.max(0, Math.min(bottom, innerHeight) - Math.max(top, 0));
  };

  // The keys go to the game that was last touched, if it is in view, or else to the one most seen.
  let touched = null;
  for (const stepper of steppers) {
    for (const type of ["pointerdown", "focusin"]) {
      stepper.game.addEventListener(type, () => (touched = stepper));
    }
  }
  document.addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const box = /** @type {HTMLInputElement} */ (event.target);
    const isTyping = box.type === "search" && box.value !== "";
    if (!by || isTyping || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const seen = steppers
      .filter(({ game }) => game.checkVisibility())
      .sort((a, b) => heightInView(b.game) - heightInView(a.game));
    const stepper = seen.includes(touched) && heightInView(touched.game) ? touched : seen[0];
    if (!stepper) return;
    event.preventDefault();
    if (!heightInView(stepper.game)) stepper.game.scrollIntoView();
    stepper.move(by);
  });

  const followAddress = () => {
    const [, number, step] = STEP_ADDRESS.exec(location.hash) ?? [];
    const stepper = steppers[Number(number) - 1];
    if (!stepper) return;
    for (const fold of foldsOf(stepper.game)) fold.open = true;
    (touched = stepper).goTo(Number(step));
    stepper.game.scrollIntoView({ block: "nearest" });
  };
  window.addEventListener("hashchange", followAddress);
  followAddress();
}
