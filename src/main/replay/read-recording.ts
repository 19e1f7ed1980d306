import type { Recorded, TraceEvent } from '../../shared/trace/event.ts';
import { Packer } from '../../shared/trace/packing.ts';
import { Unpacker } from '../../shared/trace/unpacking.ts';
import type { Store } from '../store/store.ts';
import { REPLAY_EVENT_TYPES } from './recorded-run.ts';

const REQUESTS_PER_PAGE = 50;

/** All the bodies of a long run would not fit in memory, so each is put together as it is read. */
function bodyPacker(): (event: Recorded) => Recorded {
  const contents: string[] = [];
  const packer = new Packer((json) => String(contents.push(json) - 1));
  const unpacker = new Unpacker((ref) => contents[Number(ref)] ?? '');
  const getterOf = (packed: string) => ({ get: () => unpacker.event(packed).body });
  return (event) =>
    event.type === 'http.request'
      ? Object.defineProperty({ ...event }, 'body', getterOf(packer.event({ body: event.body })))
      : event;
}

/** What a replay needs of a trace file's events. */
export function recordingIn(events: Iterable<TraceEvent>): Recorded[] {
  const recording: Recorded[] = [];
  const pack = bodyPacker();
  for (const event of events) {
    if (!REPLAY_EVENT_TYPES.includes(event.type)) continue;
    recording.push(pack({ ...event, seq: recording.length + 1 }));
  }
  return recording;
}

/** What a replay needs of a stored trace. */
export async function readRecording(store: Store, id: string): Promise<Recorded[]> {
  const others = REPLAY_EVENT_TYPES.filter((type) => type !== 'http.request');
  const [recording, pack] = [await store.events(id, { types: others }), bodyPacker()];
  for (let afterSeq = 0; afterSeq < Infinity;) {
    const query = { afterSeq, limit: REQUESTS_PER_PAGE };
    const page = await store.events(id, { ...query, types: ['http.request'] });
    recording.push(...page.map(pack));
    afterSeq = page.at(-1)?.seq ?? Infinity;
  }
  return recording.toSorted((a, b) => a.seq - b.seq);
}
