import { stepIdOf, type Recorded } from '../../../shared/trace/event.ts';
import { foldTrace } from '../../../shared/trace/fold.ts';
import { Packer } from '../../../shared/trace/packing.ts';
import { Unpacker } from '../../../shared/trace/unpacking.ts';
import { writeTraceFile } from '../../../shared/trace/trace-file.ts';
import { contentRef } from '../../store/portable-events.ts';
import type { ExportSource } from '../exporter.ts';
import type { Survey } from './survey.ts';

interface Packed {
  type: Recorded['type'];
  step: string | null;
  json: string;
}

/** The events are held packed, since all the requests of a long run would not fit in memory. */
export async function redactedSource(survey: Survey): Promise<ExportSource> {
  const contents = new Map<string, string>();
  const put = (json: string) => {
    const ref = contentRef(json);
    contents.set(ref, json);
    return ref;
  };
  const get = (ref: string) => contents.get(ref) ?? '';
  const packed: Packed[] = [];
  const packer = new Packer(put);
  for await (const { seq: _, ...event } of survey.maskedEvents()) {
    packed.push({ type: event.type, step: stepIdOf(event), json: packer.event(event) });
  }

  function* unpacked(isWanted: (event: Packed) => boolean): Generator<Recorded> {
    const unpacker = new Unpacker(get, Infinity);
    for (const [index, each] of packed.entries()) {
      if (isWanted(each)) yield { ...unpacker.event(each.json), seq: index + 1 } as Recorded;
    }
  }

  // Labels and findings quote the trace, so they are made anew. No step is made from a request.
  const { steps, totals } = foldTrace(unpacked(({ type }) => type !== 'http.request'));
  const {
    stored,
    maskedTitle: title,
    maskedRemarks: { note, tags },
  } = survey;
  const trace = {
    ...stored,
    ...totals,
    lastSeq: stored.lastSeq,
    title,
    note,
    tags,
    agentPath: null,
  };
  return {
    trace,
    steps,
    events: async (types) => [...unpacked(({ type }) => types.includes(type))],
    stepEvents: async (wanted) => [...unpacked(({ step }) => step === wanted)],
    traceFile: async () =>
      writeTraceFile(
        trace,
        packed.map(({ json }) => json),
        [...contents.keys()].toSorted().map((ref) => ({ ref, json: get(ref) })),
      ),
  };
}
