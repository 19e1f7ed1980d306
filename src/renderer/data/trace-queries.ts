import { useQuery, useQueryClient, type QueryKey } from '@tanstack/react-query';
import { useEffect, useMemo } from 'react';
import { MAX_PAGE_SIZE } from '../../shared/api/contract.ts';
import {
  eventsOfType,
  type EventOf,
  type EventType,
  type Recorded,
} from '../../shared/trace/event.ts';
import { withChangedSteps } from '../../shared/trace/step-index.ts';
import type { Step } from '../../shared/trace/step.ts';
import type { TraceSummary } from '../../shared/trace/summary.ts';
import { useTraceSource } from './trace-source.ts';

/** The panes' work for a change grows with the trace, so a large one takes its changes in batches. */
const ITEMS_PER_MS_OF_REST = 200;

export interface Loaded<Data> {
  /** Undefined until the first load ends. */
  data: Data | undefined;
  error: Error | null;
}

/** A late span makes a trace's events anew, so a cursor holds only within one revision. */
const contentsKey = (id: string, revision = 0): QueryKey => ['contents', id, revision];

/** Pushes refresh every query whose key starts with `traces`, or with `trace` and that id. */
export function useTrace(id: string): Loaded<TraceSummary | null> {
  const source = useTraceSource();
  const client = useQueryClient();
  return useQuery({
    queryKey: ['trace', id],
    async queryFn({ queryKey }) {
      const known = client.getQueryData<TraceSummary | null>(queryKey);
      const trace = await source.trace({ id });
      if (known && trace && known.revision !== trace.revision) {
        client.removeQueries({ queryKey: contentsKey(id, known.revision) });
      }
      return trace;
    },
  });
}

export function useForks(id: string): Loaded<TraceSummary[]> {
  const source = useTraceSource();
  return useQuery({ queryKey: ['traces', 'forks', id], queryFn: () => source.forks({ id }) });
}

type Revision = Pick<TraceSummary, 'id' | 'revision'>;

interface Growth<Item> {
  key: QueryKey;
  /** The latest `seq` that is known to exist. */
  lastSeq: number;
  readAfter(seq: number): Promise<Item[]>;
  seqOf(item: Item): number;
  merge(known: Item[], fresh: Item[]): Item[];
}

/** A revision only grows, so each load asks for what came after the one before. */
function useGrowing<Item>(
  { id, revision }: Revision,
  { key, lastSeq, readAfter, seqOf, merge }: Growth<Item>,
): Loaded<Item[]> {
  const client = useQueryClient();
  const queryKey = [...contentsKey(id, revision), ...key];
  const { data, error, isFetching, refetch } = useQuery({
    queryKey,
    structuralSharing: false,
    async queryFn() {
      const known = client.getQueryData<{ items: Item[]; cursor: number }>(queryKey);
      let { items, cursor } = known ?? { items: [], cursor: 0 };
      const restMs = Math.floor(items.length / ITEMS_PER_MS_OF_REST);
      if (restMs > 0) await new Promise((resolve) => setTimeout(resolve, restMs));
      const pages: Item[][] = [];
      for (let more = true; more;) {
        const page = await readAfter(cursor);
        const last = page.at(-1);
        if (last === undefined) break;
        pages.push(page);
        cursor = seqOf(last);
        more = page.length >= MAX_PAGE_SIZE;
      }
      if (pages.length > 0) items = merge(items, pages.flat());
      return { items, cursor: Math.max(cursor, lastSeq) };
    },
  });
  const cursor = data?.cursor;
  useEffect(() => {
    if (cursor !== undefined && cursor < lastSeq && !isFetching && !error) void refetch();
  }, [cursor, lastSeq, isFetching, error, refetch]);
  return { data: data?.items, error };
}

/** Every step in order, kept up to date. A step that did not change keeps its identity. */
export function useSteps(trace: TraceSummary): Loaded<Step[]> {
  const { id, lastSeq } = trace;
  const source = useTraceSource();
  return useGrowing<Step>(trace, {
    key: ['steps'],
    lastSeq,
    readAfter: (afterSeq) => source.steps({ id, afterSeq }),
    seqOf: (step) => step.lastSeq,
    merge: withChangedSteps,
  });
}

function useEvents<Type extends EventType>(
  trace: Revision,
  step: string | undefined,
  lastSeq: number,
  types: readonly Type[],
): Loaded<Recorded<EventOf<Type>>[]> {
  const source = useTraceSource();
  const { id } = trace;
  return useGrowing<Recorded<EventOf<Type>>>(trace, {
    key: ['events', step, types],
    lastSeq,
    readAfter: async (afterSeq) =>
      eventsOfType(await source.events({ id, step, types: [...types], afterSeq }), ...types),
    seqOf: (event) => event.seq,
    merge: (known, fresh) => [...known, ...fresh],
  });
}

/** What any view of a step begins with. One request loads it for them all. */
const OUTLINE_TYPES: readonly EventType[] = [
  'user.message',
  'model.started',
  'model.ended',
  'tool.requested',
  'tool.progress',
  'tool.ended',
  'group.ended',
  'step.retried',
  'step.changed',
  'step.described',
];

/**
 * One step's events of these types, kept up to date. Narrow them with `eventsAt` for playback.
 * `alone` loads no others, for a step that is not on show and whose result may be huge.
 */
export function useStepEvents<Type extends EventType>(
  traceId: string,
  step: Pick<Step, 'id' | 'lastSeq'>,
  types: readonly Type[],
  { alone = false } = {},
): Loaded<Recorded<EventOf<Type>>[]> {
  const isOutline = !alone && types.every((type) => OUTLINE_TYPES.includes(type));
  // A new revision brings new steps, so this need not follow the summary's every change.
  const trace = useQueryClient().getQueryData<TraceSummary | null>(['trace', traceId]);
  const { data, error } = useEvents(
    trace ?? { id: traceId },
    step.id,
    step.lastSeq,
    isOutline ? OUTLINE_TYPES : types,
  );
  const wanted = types.join();
  return {
    data: useMemo(
      () => data && eventsOfType(data, ...(wanted.split(',') as Type[])),
      [data, wanted],
    ),
    error,
  };
}

/** The whole trace's events of these types. Ask only for small or rare ones. */
export function useTraceEvents<Type extends EventType>(
  trace: TraceSummary,
  types: readonly Type[],
) {
  return useEvents(trace, undefined, trace.lastSeq, types);
}
