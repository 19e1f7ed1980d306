import { isJsonObject } from '../../shared/json.ts';

/** What a JSON-RPC frame is, in a word or two: its method, or the kind of its answer. */
export function frameLabel(body: string): { name: string; id: string | null } {
  let frame: unknown;
  try {
    frame = JSON.parse(body);
  } catch {
    return { name: 'not JSON', id: null };
  }
  if (!isJsonObject(frame))
    return { name: Array.isArray(frame) ? 'batch' : 'not JSON-RPC', id: null };
  const id = frame.id === undefined ? null : JSON.stringify(frame.id);
  if (typeof frame.method === 'string') return { name: frame.method, id };
  return { name: ['error', 'result'].find((key) => key in frame) ?? 'not JSON-RPC', id };
}
