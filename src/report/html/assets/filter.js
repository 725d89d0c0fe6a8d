// @ts-check
// Hides the items that lack any of the typed words, or that did not fail.
/* global add, hasAll, wordsIn, STEP_ADDRESS */
"use strict";
{
  const SHORT_HASH = 12; // the digits that a page has of a commit's hash
  const form = /** @type {HTMLFormElement} */ (document.querySelector("form"));
  const words = /** @type {HTMLInputElement} */ (document.getElementById("words"));
  const failures = /** @type {HTMLInputElement} */ (document.getElementById("failures"));
  const nothing = /** @type {HTMLElement} */ (document.getElementById("nothing"));

  // Any revision of a bisect can be looked up, and is listed below its strip while it matches.
  for (const strip of document.querySelectorAll(".strip")) {
    const list = add(strip.parentElement, "ul", { className: "revisions" });
    strip.nextElementSibling.after(list);
    for (const mark of strip.querySelectorAll("li")) {
      add(list, "li", { className: "item", textContent: mark.title });
    }
  }

  // An item also has the words that head its part, such as those of its commit.
  const items = Array.from(document.querySelectorAll(".item"), (element) => {
    const heading = element.closest(".part")?.querySelectorAll(":scope > :is(h3, p)") ?? [];
    const text = [element, ...heading].map((each) => each.textContent).join(" ");
    return { element, text: text.toLowerCase() };
  });

  const filter = () => {
    const wanted = wordsIn(words).map((word) =>
      /^[0-9a-f]+$/.test(word) ? word.slice(0, SHORT_HASH) : word,
    );
    for (const { element, text } of items) {
      const counts = !failures.checked || element.classList.contains("bad");
      const isAskedFor = wanted.length > 0 || !element.matches(".revisions > *");
      element.toggleAttribute("hidden", !(hasAll(text, wanted) && counts && isAskedFor));
    }
    const isFiltered = wanted.length > 0 || failures.checked;
    /** @param {ParentNode} part */
    const isEmptied = (part) =>
      isFiltered && !!part.querySelector(".item") && !part.querySelector(".item:not([hidden])");
    for (const part of document.querySelectorAll("section, .rule, .part:not(.item), .scroll")) {
      part.toggleAttribute("hidden", isEmptied(part));
    }
    nothing.hidden = !isEmptied(document);
  };

  // An address that ends in #WORDS opens the page already filtered.
  const followAddress = () => {
    const query = `q=${location.hash.slice(1).replaceAll("&", "%26")}`;
    words.value = STEP_ADDRESS.test(location.hash) ? "" : new URLSearchParams(query).get("q");
    filter();
  };

  window.addEventListener("hashchange", followAddress);
  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.hidden = items.length === 0;
  followAddress();
}
