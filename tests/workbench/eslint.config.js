import js from "@eslint/js";
import globals from "globals";

// Tests and the benchmark run in Node, and hand some functions to the page.
export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "prefer-const": "error", "no-eval": "error" },
  },
  { files: ["tests/**", "benches/**"], languageOptions: { globals: globals.node } },
];
