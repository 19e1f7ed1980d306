export const LINT_CALLS = {};
