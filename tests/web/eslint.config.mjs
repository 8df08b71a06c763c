import js from "@eslint/js";
import globals from "globals";

// It is run from the project's root, so that it also covers the page's own scripts.
export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  { files: ["tests/web/*.mjs"], languageOptions: { globals: globals.node } },
];
