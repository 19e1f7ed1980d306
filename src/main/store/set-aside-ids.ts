/**
 * A deleted trace or trial that can still be brought back is kept under an id with this start,
 * which no real id has. So nothing finds it by its id, and an import of that id starts afresh.
 */
export const SET_ASIDE_PREFIX = '~';

export const SET_ASIDE = `id >= '${SET_ASIDE_PREFIX}' AND id < char(127)`;
export const NOT_SET_ASIDE = `NOT (${SET_ASIDE})`;

/** An import that is still being written is out of sight in the same way. It has an owner. */
export const DRAFT_PREFIX = `${SET_ASIDE_PREFIX}draft-`;
/** For a join in which `id` alone would be ambiguous. */
export const TRACE_NOT_SET_ASIDE = `traces.id NOT GLOB '${SET_ASIDE_PREFIX}*'`;
