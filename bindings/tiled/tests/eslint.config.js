import js from "@eslint/js";

export default [
  js.configs.recommended,
  // Tiled 1.8 runs no later JavaScript. The type checker knows its globals.
  { files: ["**/*.mjs"], languageOptions: { ecmaVersion: 2016 }, rules: { "no-undef": "off" } },
];
