// @ts-check
// What the other scripts share, and a button to copy each command.
/* exported add, hasAll, wordsIn, STEP_ADDRESS */
"use strict";

const STEP_ADDRESS = /^#game-(\d+)-step-(\d+)$/;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 */
const add = (parent, tag, properties = {}) =>
  parent.appendChild(Object.assign(document.createElement(tag), properties));

/** @param {HTMLInputElement} box */
const wordsIn = (box) => box.value.toLowerCase().split(/\s+/).filter(Boolean);

/**
 * @param {string} text
 * @param {string[]} words
 */
const hasAll = (text, words) => words.every((word) => text.includes(word));

for (const command of document.querySelectorAll(".command")) {
  const button = add(command.parentElement, "button", { className: "copy", ariaLabel: "Copy" });
  button.onclick = async () => {
    getSelection().selectAllChildren(command); // a page served over HTTP has no clipboard
    const copied = await navigator.clipboard?.writeText(command.textContent).then(
      () => true,
      () => false,
    );
    button.ariaLabel = copied || document.execCommand("copy") ? "Copied" : "Selected";
  };
  button.onblur = () => (button.ariaLabel = "Copy");
}
