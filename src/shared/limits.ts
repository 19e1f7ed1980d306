// What a reader of files and schemas takes. docs/reference/reliability.md has the whole table.

const MEGABYTE = 1024 * 1024;

export const MAX_AGENT_FILE_BYTES = 10 * MEGABYTE;
export const MAX_EDITS_FILE_BYTES = 10 * MEGABYTE;
export const MAX_TOOL_LIST_BYTES = 20 * MEGABYTE;
export const MAX_PRICE_FILE_BYTES = MEGABYTE;

/** Of arrays and objects in any JSON. Code that recurses over a value relies on it. */
export const MAX_JSON_DEPTH = 500;

/** For compiling a JSON Schema, and again for each check against it. */
export const SCHEMA_LIMIT_MS = 1000;
