// For tools/lint, which installs these packages under build/.
"use strict";

const js = require("@eslint/js");
const globals = require("globals");

const page = "src/report/html/assets/**";

module.exports = [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "max-len": ["error", 100],
      "no-unused-vars": ["error", { varsIgnorePattern: "^_$" }],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  { files: [`${page}/*.js`], languageOptions: { sourceType: "script", globals: globals.browser } },
  { ignores: [page], languageOptions: { globals: globals.node } },
];
