// @ts-check
// Hides the items that lack any of the typed words, or that did not fail.
"use strict";
{
  const form = /** @type {HTMLFormElement} */ (document.querySelector("form"));
  const words = /** @type {HTMLInputElement} */ (document.getElementById("words"));
  const failures = /** @type {HTMLInputElement} */ (document.getElementById("failures"));
  const nothing = /** @type {HTMLElement} */ (document.getElementById("nothing"));
  const items = Array.from(document.querySelectorAll(".item"), (element) => ({
    element,
    text: (element.textContent ?? "").toLowerCase(),
  }));

  const filter = () => {
    const wanted = words.value.toLowerCase().split(/\s+/);
    for (const { element, text } of items) {
      const matches = wanted.every((word) => text.includes(word));
      const counts = !failures.checked || element.classList.contains("bad");
      element.toggleAttribute("hidden", !(matches && counts));
    }
    for (const part of document.querySelectorAll("section, .rule")) {
      const emptied = part.querySelector(".item") && !part.querySelector(".item:not([hidden])");
      part.toggleAttribute("hidden", Boolean(emptied));
    }
    nothing.hidden = items.length === 0 || document.querySelector(".item:not([hidden])") !== null;
  };

  // An address that ends in #WORDS opens the page already filtered.
  const followAddress = () => {
    const query = `q=${location.hash.slice(1).replaceAll("&", "%26")}`;
    words.value = new URLSearchParams(query).get("q") ?? "";
    filter();
  };

  window.addEventListener("hashchange", followAddress);
  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.hidden = items.length === 0;
  followAddress();
}
