export const SUGGESTION_CALLS = {};
