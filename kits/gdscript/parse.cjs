// Parses the named scripts, and the kit's text for Godot 4, with tree-sitter's grammar of GDScript.
// That grammar also takes the words that Godot 4 has dropped, so those are refused by name.
"use strict";

const fs = require("node:fs");
const Parser = require("tree-sitter");

const DROPPED = /^(yield|funcref|onready|export|setget|tool|Reference|FuncRef|Pool\w+Array)$/;
const MOST_COLUMNS = 100;
const TAB = "    ";

const parser = new Parser();
parser.setLanguage(require("tree-sitter-gdscript"));

function complain(name, row, fault) {
  console.error(`${name}:${row + 1}: ${fault}`);
  process.exitCode = 1;
}

function visit(name, node) {
  const { row } = node.startPosition;
  if (node.isError || node.isMissing) complain(name, row, "Godot 4 has no such syntax");
  if (!node.childCount && DROPPED.test(node.text)) complain(name, row, `${node.text} is Godot 3's`);
  for (const child of node.children) visit(name, child);
}

function parse(name, source) {
  visit(name, parser.parse(source, null, { bufferSize: 2 * source.length + 2 }).rootNode);
}

for (const name of process.argv.slice(2)) {
  const source = fs.readFileSync(name, "utf8");
  parse(name, source);
  const [, forGodot4] = source.match(/^const GODOT_4 = """(.*?)"""/ms) ?? [];
  if (forGodot4) parse(`${name}, GODOT_4`, forGodot4);
  source.split("\n").forEach((line, row) => {
    const columns = line.replaceAll("\t", TAB).length;
    if (columns > MOST_COLUMNS) complain(name, row, "the line is too long");
  });
}
