// @ts-check
// Hides the items that lack any of the typed words, or that did not fail.
"use strict";
{
  const form = /** @type {HTMLFormElement} */ (document.querySelector("form"));
  const words = /** @type {HTMLInputElement} */ (document.getElementById("words"));
  const failures = /** @type {HTMLInputElement} */ (document.getElementById("failures"));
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
  };

  // An address that ends in #WORDS opens the page already filtered.
  words.value = new URLSearchParams(`q=${location.hash.slice(1)}`).get("q") ?? "";
  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.hidden = false;
  filter();
}
