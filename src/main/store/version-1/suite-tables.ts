export const SUITE_TABLES = ``;
