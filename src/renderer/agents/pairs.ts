export type Pair = readonly [name: string, text: string];

/** How the values of a list of pairs turn into text and back. */
export interface PairValues<Value> {
  show: (value: Value) => string;
  read: (text: string) => Value;
  problem?: (pair: Pair) => string | undefined;
}

export const TEXT_VALUES: PairValues<string> = { show: (text) => text, read: (text) => text };

const OWN_PARAMETERS = ['model', 'messages', 'tools', 'stream'];

function readParameter(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    return value === Infinity || value === -Infinity ? text : value;
  } catch {
    // JSON wants a digit on both sides of the point.
    return /^\s*-?(\.\d+|\d+\.)\s*$/.test(text) ? Number(text) : text;
  }
}

/** `0.7`, `true` and `["a"]` mean what they do in JSON. All else is text, with no quotes needed. */
export const PARAMETER_VALUES: PairValues<unknown> = {
  read: readParameter,
  show(value) {
    const isPlain = typeof value === 'string' && !/^\s*["[{]|[\r\n]/.test(value);
    return isPlain && readParameter(value) === value ? value : JSON.stringify(value);
  },
  problem([name, text]) {
    if (OWN_PARAMETERS.includes(name.trim())) return `Loopscope sets ${name.trim()} itself.`;
    if (/^\s*["[{]/.test(text) && readParameter(text) === text) {
      return 'This starts like JSON but is not valid JSON.';
    }
    return undefined;
  },
};

export function showPairs<Value>(record: Record<string, Value> = {}, { show }: PairValues<Value>) {
  return Object.entries(record).map(([name, value]): Pair => [name, show(value)]);
}

export function readPairs<Value>(pairs: readonly Pair[], { read }: PairValues<Value>) {
  const named = pairs.filter(([name]) => name.trim() !== '');
  if (named.length === 0) return undefined;
  return Object.fromEntries(named.map(([name, text]) => [name.trim(), read(text)]));
}

/** Why this cannot be a key of an agent file's object, beside the keys before it. */
export function nameProblem(typed: string, earlier: readonly string[]): string | undefined {
  const name = typed.trim();
  if (name === '') return 'Give it a name.';
  if (name === '__proto__') return 'An agent file cannot hold the name __proto__.';
  return earlier.some((other) => other.trim() === name) ? `${name} is given twice.` : undefined;
}
