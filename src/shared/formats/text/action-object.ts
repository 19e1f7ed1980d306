import type { ValueNode } from '../values/read-value.ts';
import type { Reading } from './reading.ts';

const NAME_KEYS = ['action', 'actionname', 'tool', 'toolname', 'name', 'function'];
const INPUT_KEYS = [
  'actioninput',
  'toolinput',
  'arguments',
  'args',
  'parameters',
  'params',
  'input',
];
const WRAPPER_KEYS = ['action', 'actions', 'function', 'toolcall', 'toolcalls', 'functioncall'];
const THOUGHT_KEYS = ['thought', 'thoughts', 'reasoning'];

/** An object that states an action, with its members sorted by what they are for. */
export interface ActionObject {
  node: ValueNode;
  name: string;
  nameNode?: ValueNode;
  input?: ValueNode;
  thought?: ValueNode;
  others: Map<string, ValueNode>;
  /** Has the format's own keys, and is not nested in anything. */
  plain: boolean;
}

export function normalKey(key: string): string {
  return key.toLowerCase().replace(/[\s_\\-]/g, '');
}

function ownAction(
  reading: Reading,
  node: ValueNode,
  members: Map<string, ValueNode>,
): ActionObject | null {
  const others = new Map(members);
  const keys = new Map([...members.keys()].toReversed().map((key) => [normalKey(key), key]));
  const take = (wanted: string[]) => {
    const key = wanted.map((each) => keys.get(each)).find((each) => each !== undefined) ?? '';
    const member = key ? members.get(key) : undefined;
    if (member) others.delete(key);
    return { key, member };
  };
  const thought = take(THOUGHT_KEYS).member;
  const name = take(NAME_KEYS);
  if (!name.member) {
    const answer = take(['finalanswer', 'answer']).member;
    return answer
      ? { node, name: 'Final Answer', input: answer, thought, others, plain: false }
      : null;
  }
  const written = name.member.value ?? '';
  if (typeof written !== 'string') return null;
  const input = take(INPUT_KEYS);
  // Plenty of data has a "name".
  if (normalKey(name.key) !== 'action' && !input.member && !reading.tools.has(written)) return null;
  const plain = name.key === 'action' && (!input.member || input.key === 'action_input');
  return {
    node,
    name: written,
    nameNode: name.member,
    input: input.member,
    thought,
    others,
    plain,
  };
}

/** The actions that a value states: itself, the items of an array, or what it wraps. */
export function actionsIn(reading: Reading, node: ValueNode): ActionObject[] {
  const own = node.members && ownAction(reading, node, node.members);
  if (own) return [own];
  const wrapped = [...(node.members ?? [])].filter(([key]) =>
    WRAPPER_KEYS.includes(normalKey(key)),
  );
  return (node.items ?? wrapped.map(([, member]) => member))
    .flatMap((inner) => actionsIn(reading, inner))
    .map((action) => ({ ...action, plain: false }));
}
