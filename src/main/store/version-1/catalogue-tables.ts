export const CATALOGUE_TABLES = ``;
