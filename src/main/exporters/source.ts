import type { Redaction, RedactionPreview } from '../../shared/export/redaction.ts';
import type { Store } from '../store/store.ts';
import type { ExportSource } from './exporter.ts';
import { redactedSource } from './redaction/redacted-source.ts';
import { surveyTrace } from './redaction/survey.ts';

export async function storedSource(store: Store, id: string): Promise<ExportSource> {
  const [trace, steps] = await Promise.all([store.get(id), store.steps(id)]);
  return {
    trace,
    steps,
    // A live trace grows meanwhile, past what its steps know of.
    events: async (types) =>
      (await store.events(id, { types })).filter(({ seq }) => seq <= trace.lastSeq),
    stepEvents: (step) => store.events(id, { step }),
    traceFile: async () => (await store.export(id)).text,
  };
}

export async function openSource(
  store: Store,
  id: string,
  redaction?: Redaction,
): Promise<{ source: ExportSource; preview?: RedactionPreview }> {
  if (!redaction) return { source: await storedSource(store, id) };
  const survey = await surveyTrace(store, id, redaction);
  return { source: await redactedSource(survey), preview: survey.preview };
}
