export const SUITE_CALLS = {};
