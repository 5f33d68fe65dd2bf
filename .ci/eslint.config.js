import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["assets/**"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: [".ci/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
