const ID_LENGTH = 9;

/**
 * Nine letters and digits, the one shape that every provider accepts. It is derived from `source`
 * and not random, so that a replay sends the same bytes.
 */
export function newCallId(source: string, taken: ReadonlySet<string> = new Set()): string {
  let low = 0x811c9dc5;
  let high = taken.size;
  for (let at = 0; at < source.length; at++) {
    low = Math.imul(low ^ source.charCodeAt(at), 0x01000193);
    high = Math.imul(high + low, 0x5bd1e995) ^ (high >>> 15);
  }
  for (let number = (high >>> 0) * 2 ** 20 + (low >>> 12); ; number++) {
    const id = number.toString(36).padStart(ID_LENGTH, '0').slice(-ID_LENGTH);
    if (!taken.has(id)) return id;
  }
}
