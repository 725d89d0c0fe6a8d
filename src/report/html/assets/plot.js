// @ts-check
// One tooltip for all plots, which follows the mouse and answers a tap. It takes the place of the
// titles that show with scripts blocked.
"use strict";
{
  const MARGIN = 12; // from the pointer, and from the edges of the window
  const tip = Object.assign(document.createElement("div"), { id: "tip", hidden: true });
  tip.setAttribute("role", "status");
  document.body.append(tip);

  /** @type {Map<Element, string>} */
  const texts = new Map();
  for (const target of document.querySelectorAll(".panel [title]")) {
    texts.set(target, target.getAttribute("title") ?? "");
    target.removeAttribute("title");
  }

  /**
   * Among curves or columns, that is the nearest value of the axis.
   * @param {PointerEvent} event
   */
  const targetOf = (event) => {
    const under = /** @type {Element} */ (event.target);
    const area = under.closest(".area")?.firstElementChild;
    if (!area) return under.closest(".rows > div, .heat > i");
    const { left, width } = area.getBoundingClientRect();
    const place = (100 * (event.clientX - left)) / width;
    const distance = (/** @type {HTMLElement} */ to) => Math.abs(parseFloat(to.style.left) - place);
    const targets = Array.from(area.querySelectorAll("i"));
    return targets.reduce((a, b) => (distance(b) < distance(a) ? b : a));
  };

  /** @type {Element | null} */
  let pointed = null;

  /** @param {PointerEvent} event */
  const follow = (event) => {
    pointed?.classList.remove("pointed");
    pointed = targetOf(event);
    tip.hidden = !pointed;
    if (!pointed) return;
    pointed.classList.add("pointed");
    tip.textContent = texts.get(pointed) ?? "";
    // Above the pointer if there is room, since a finger hides what is below it.
    const { width, height } = tip.getBoundingClientRect();
    const rightmost = document.documentElement.clientWidth - MARGIN - width;
    const above = event.clientY - MARGIN - height;
    tip.style.left = `${scrollX + Math.max(Math.min(event.clientX + MARGIN, rightmost), 0)}px`;
    tip.style.top = `${scrollY + (above < 0 ? event.clientY + MARGIN : above)}px`;
  };

  document.addEventListener("pointermove", follow);
  document.addEventListener("pointerdown", follow);
}
