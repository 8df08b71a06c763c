import js from "@eslint/js";
import globals from "globals";

// It is run from the project's root, so that it also covers the scripts of the web UI and of the npm package.
export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  { files: ["tests/web/*.mjs"], languageOptions: { globals: globals.node } },
  { files: ["packaging/npm/*.js"], languageOptions: { sourceType: "commonjs", globals: globals.node } },
];
