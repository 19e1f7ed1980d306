export const EXPERIMENT_TABLES = ``;
