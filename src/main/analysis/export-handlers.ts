import type { EXPORT_CALLS } from '../../shared/api/export-calls.ts';
import { loadExporter, sendExport, writeExport } from '../exporters/export-trace.ts';
import { surveyTrace } from '../exporters/redaction/survey.ts';
import { EXPORTERS } from '../exporters/registry.ts';
import { openSource } from '../exporters/source.ts';
import type { HandlersOf } from '../server/services.ts';
import type { AnalysisServices } from './analyses.ts';

async function describeFormat(name: string) {
  const { label, hint, isOneCall = false, service } = await loadExporter(name);
  const about = service ? { noun: service.noun, exampleUrl: service.exampleUrl } : null;
  return { name, label, hint, isOneCall, service: about };
}

export function exportHandlers({ store }: AnalysisServices): HandlersOf<typeof EXPORT_CALLS> {
  return {
    'exports.formats': () => Promise.all([...EXPORTERS.keys()].map(describeFormat)),
    'exports.preview': async ({ id, redact }) => (await surveyTrace(store, id, redact)).preview,
    'traces.export': async ({ id, as, call, redact }) =>
      writeExport((await openSource(store, id, redact)).source, as, call),
    'exports.send': async ({ id, as, redact, ...to }) =>
      sendExport((await openSource(store, id, redact)).source, as, to),
  };
}
