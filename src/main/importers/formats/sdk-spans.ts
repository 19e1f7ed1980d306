import { stringOf, type JsonObject } from '../../../shared/json.ts';
import { asText, objectOr } from '../../../shared/wire/values.ts';
import { attributesOf, errorOfStatus, idOf } from '../../../shared/spans/otlp-request.ts';
import type { Span } from '../../../shared/spans/span.ts';
import { msOfNanos, objectsAt, textAt } from '../../../shared/spans/values.ts';
import type { GroupedFormat } from '../format.ts';
import { traceOfSpans } from './span-trace.ts';
import { reportUnreadTimes, timeOf } from './times.ts';

/** An id may be an integer of 128 bits. */
const anyId = (id: unknown) => (typeof id === 'string' ? idOf(id) : id ? stringOf(id) : '');

const idsOf = (span: JsonObject) => ({ ...span, ...objectOr(span.context) });

const spanTimeOf = (time: unknown) => msOfNanos(time) ?? timeOf(time);

function spanOf(span: JsonObject): Span {
  const ids = idsOf(span);
  const status = objectOr(span.status);
  const resource = objectOr(span.resource);
  const attributes = attributesOf(span.attributes);
  // Phoenix moves the kind out of the attributes.
  if (textAt(span.span_kind) && !attributes.has('openinference.span.kind'))
    attributes.set('openinference.span.kind', span.span_kind);
  return {
    traceId: anyId(ids.trace_id),
    id: anyId(ids.span_id),
    parentId: anyId(span.parent_id ?? span.parent_span_id ?? objectOr(span.parent).span_id) || null,
    name: asText(span.name),
    startedAt: spanTimeOf(span.start_time ?? span.start_time_unix_nano),
    endedAt: spanTimeOf(span.end_time ?? span.end_time_unix_nano),
    error: errorOfStatus(
      status.status_code ?? status.code ?? span.status_code,
      status.description ?? status.message ?? span.status_message,
    ),
    attributes,
    events: objectsAt(span.events ?? span.span_events).map((event) => ({
      name: asText(event.name),
      at: spanTimeOf(event.timestamp),
      attributes: attributesOf(event.attributes),
    })),
    resource: objectOr(resource.attributes ?? resource),
  };
}

/** Spans as Python's SDK writes them, and flat lists of that kind. */
export const sdkSpans: GroupedFormat<JsonObject> = {
  name: 'OpenTelemetry SDK spans',
  recognises: (record) => 'span_id' in idsOf(record) && 'name' in record && 'attributes' in record,
  split(record, place) {
    reportUnreadTimes(place, record, 'start_time', 'end_time');
    return [[anyId(idsOf(record).trace_id), record]];
  },
  assemble: (pieces) => traceOfSpans(pieces.map(spanOf)),
};
