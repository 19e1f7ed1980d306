/** Stands in the record wherever a secret stood. */
export const MASK = '[masked]';
