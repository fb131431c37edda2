// scripts/web runs this. Names and types are left to tsc.
const errors = [
  "eqeqeq", "no-constant-condition", "no-dupe-keys", "no-empty", "no-eval", "no-fallthrough", "no-implied-eval",
  "no-new-func", "no-self-assign", "no-shadow", "no-unreachable", "no-unused-vars", "no-var", "prefer-const",
];
const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "write"];

export default [{
  rules: {
    ...Object.fromEntries(errors.map((rule) => [rule, "error"])),
    "max-len": ["error", 120],
    "no-restricted-properties": ["error", ...markup.map((property) => ({ property, message: "Text stays text." }))],
  },
}];
