export const CATALOGUE_CALLS = {};
