export const EXPERIMENT_CALLS = {};
