import type { EventType, Recorded } from '../../shared/trace/event.ts';
import { unpackValue } from '../../shared/trace/packing.ts';
import { contentByRef } from './contents.ts';
import type { Database } from './database.ts';
import { ALL_ROWS, readEvents } from './event-log.ts';
import type { TraceRow } from './traces.ts';

type Chain = { chain: string | null };

/**
 * A trace's events of these types, where calls that sent the same message or tool list share one
 * object. Each is unpacked once, and not once for every later call.
 */
export function readSharedEvents(
  db: Database,
  trace: TraceRow,
  types: readonly EventType[],
): Recorded[] {
  const get = (ref: string) => contentByRef(db, ref);
  const items = new Map<string, unknown>();
  const links = new Map<string, { prefix: string | null; item: unknown }>();
  const lists = new Map<string | null, unknown[]>();

  function linkAt(ref: string) {
    const [prefix, itemRef]: [string | null, string] = JSON.parse(get(ref));
    if (!items.has(itemRef)) items.set(itemRef, unpackValue(get(itemRef), get));
    const link = { prefix, item: items.get(itemRef) };
    links.set(ref, link);
    return link;
  }

  function listAt({ chain }: Chain): unknown[] {
    const fresh: unknown[] = [];
    let ref = chain;
    while (ref !== null && !lists.has(ref)) {
      const link = links.get(ref) ?? linkAt(ref);
      fresh.push(link.item);
      ref = link.prefix;
    }
    const known = lists.get(ref);
    const list = known && fresh.length === 0 ? known : (known ?? []).concat(fresh.toReversed());
    lists.set(chain, list);
    return list;
  }

  const rows = types.includes('model.context')
    ? db.all<{ seq: number; packed: string }>(
        "SELECT seq, packed FROM events WHERE trace = ? AND type = 'model.context' ORDER BY seq",
        trace.key,
      )
    : [];
  // Each event was checked when it was appended.
  const contexts = rows.map(({ seq, packed }) => {
    const event = unpackValue(packed, get) as { context: Chain; tools: Chain };
    return {
      ...event,
      seq,
      context: listAt(event.context),
      tools: listAt(event.tools),
    } as Recorded;
  });
  const others = types.filter((type) => type !== 'model.context');
  return [
    ...readEvents(db, trace, { types: others, afterSeq: 0, limit: ALL_ROWS }),
    ...contexts,
  ].toSorted((a, b) => a.seq - b.seq);
}
