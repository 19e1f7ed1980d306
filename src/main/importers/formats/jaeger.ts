import { numberOf, stringOf, type JsonObject } from '../../../shared/json.ts';
import { asText, objectOr } from '../../../shared/wire/values.ts';
import { attributesOf, idOf } from '../../../shared/spans/otlp-request.ts';
import type { Span } from '../../../shared/spans/span.ts';
import { numberAt, objectsAt } from '../../../shared/spans/values.ts';
import type { GroupedFormat } from '../format.ts';
import { traceOfSpans } from './span-trace.ts';

function spanOf(span: JsonObject): Span {
  const attributes = attributesOf(span.tags);
  const process = objectOr(span.process);
  const parent = objectsAt(span.references).find(({ traceID }) => traceID === span.traceID);
  const [start = 0, duration = 0] = [numberAt(span.startTime), numberAt(span.duration)];
  const hasFailed = stringOf(attributes.get('error')) === 'true';
  return {
    traceId: idOf(span.traceID),
    id: idOf(span.spanID),
    parentId: idOf(parent?.spanID ?? span.parentSpanID) || null,
    name: asText(span.operationName),
    startedAt: start / 1000 || null,
    endedAt: (start + duration) / 1000 || null,
    error: hasFailed ? asText(attributes.get('otel.status_description')) : null,
    attributes,
    events: objectsAt(span.logs).map(({ timestamp, fields }) => {
      const said = attributesOf(fields);
      return {
        name: asText(said.get('event')),
        at: numberOf(timestamp) / 1000 || null,
        attributes: said,
      };
    }),
    resource: {
      'service.name': process.serviceName,
      ...Object.fromEntries(attributesOf(process.tags)),
    },
  };
}

/** The JSON that Jaeger's page and query API give. */
export const jaeger: GroupedFormat<JsonObject> = {
  name: 'Jaeger JSON',
  recognises: ({ spans }) => objectsAt(spans).some((span) => 'operationName' in span),
  split: ({ spans, processes }) =>
    objectsAt(spans).map((span) => [
      idOf(span.traceID),
      { process: objectOr(processes)[asText(span.processID)], ...span },
    ]),
  assemble: (pieces) => traceOfSpans(pieces.map(spanOf)),
};
