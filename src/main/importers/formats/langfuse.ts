import { isJsonObject, jsonOrNothing, numberOf, type JsonObject } from '../../../shared/json.ts';
import { asText, objectOr } from '../../../shared/wire/values.ts';
import { MessageReader } from '../../../shared/spans/message-reader.ts';
import { callsOf, type Span } from '../../../shared/spans/span.ts';
import { decoded, listAt, objectsAt, textAt } from '../../../shared/spans/values.ts';
import type { GroupedFormat } from '../format.ts';
import { attributesFrom, mergedById, prefixed, traceOfSpans } from './span-trace.ts';
import { reportUnreadTimes, timeOf } from './times.ts';

const OBSERVATION_TYPE =
  /^(span|generation|event|agent|tool|chain|retriever|evaluator|embedding|guardrail)$/i;
const INGESTED = /^(trace|span|generation|event|agent|tool|chain|observation)-(?:create|update)$/;
const KEPT_FIELDS = [
  'promptName',
  'promptVersion',
  'version',
  'costDetails',
  'completionStartTime',
];
const TRACE_FIELDS = ['name', 'sessionId', 'userId', 'tags', 'release', 'environment'];

/** The API writes its fields in camel case, and the export to blob storage in snake case. */
function camelCased(row: JsonObject): JsonObject {
  const camel = (name: string) =>
    name.replace(/_(\w)/g, (_all, next: string) => next.toUpperCase());
  return Object.fromEntries(Object.entries(row).map(([name, value]) => [camel(name), value]));
}

interface Row {
  isTrace: boolean;
  fields: JsonObject;
}

function rowsIn(record: JsonObject): Row[] {
  const [, ingested] = INGESTED.exec(textAt(record.type) ?? '') ?? [];
  if (ingested && isJsonObject(record.body)) {
    return [{ isTrace: ingested === 'trace', fields: { type: ingested, ...record.body } }];
  }
  const { observations, ...fields } = camelCased(record);
  const { id, type, trace } = fields;
  if (
    OBSERVATION_TYPE.test(textAt(type) ?? '') &&
    id &&
    'traceId' in fields &&
    'startTime' in fields
  ) {
    return [{ isTrace: false, fields }];
  }
  const hasMarks = observations !== undefined || 'bookmarked' in fields || 'htmlPath' in fields;
  const isTrace = Boolean(id) && 'timestamp' in fields && hasMarks;
  // A page's download lists the observations twice, and in the trace without their metadata.
  const inside = objectsAt([trace, ...listAt(observations)]).flatMap(rowsIn);
  return isTrace ? [{ isTrace, fields }, ...inside] : inside;
}

/** Text may have been written as JSON once more. */
const content = (value: unknown) =>
  typeof value === 'string' && value.startsWith('"') ? (jsonOrNothing(value) ?? value) : value;

const picked = (fields: JsonObject, names: readonly string[]) =>
  Object.fromEntries(names.map((name) => [name, fields[name]]));

function usageOf({ usageDetails, usage, promptTokens, completionTokens }: JsonObject): unknown {
  const older = { input: promptTokens, output: completionTokens };
  const counts = [usageDetails, usage, older].map((each) => objectOr(decoded(each)));
  return counts.find((each) => Object.values(each).some((count) => numberOf(count) > 0));
}

function spanOf(row: JsonObject, trace: JsonObject, type: string): Span {
  // What came over OpenTelemetry has kept its attributes.
  const { attributes, resourceAttributes, scope, ...metadata } = objectOr(decoded(row.metadata));
  const startedAt = timeOf(row.startTime);
  const about = attributesFrom(prefixed('langfuse.trace.', picked(trace, TRACE_FIELDS)));
  return {
    traceId: asText(row.traceId),
    id: asText(row.id),
    parentId: textAt(row.parentObservationId) ?? null,
    name: asText(row.name),
    startedAt,
    endedAt: timeOf(row.endTime) ?? startedAt,
    error: row.level === 'ERROR' ? asText(row.statusMessage) : null,
    attributes: attributesFrom({
      ...objectOr(decoded(attributes)),
      ...prefixed('langfuse.observation.', {
        type,
        input: content(row.input),
        output: content(row.output),
        'model.name': row.model ?? row.providedModelName,
        'model.parameters': decoded(row.modelParameters),
        usage_details: usageOf(row),
        ...picked(row, KEPT_FIELDS),
        ...prefixed('metadata.', metadata),
      }),
    }),
    resource: {
      ...objectOr(decoded(resourceAttributes)),
      ...prefixed('otel.scope.', picked(objectOr(decoded(scope)), ['name'])),
      ...Object.fromEntries(about),
    },
  };
}

const typeOf = (row: JsonObject) => asText(row.type).toLowerCase();

/** Before Langfuse had a type for them, tools were plain spans, named as the model called them. */
function untypedTools(rows: readonly JsonObject[]): Set<string> {
  const reader = new MessageReader();
  const asked = new Set<string>();
  for (const row of rows.filter((each) => typeOf(each) === 'generation')) {
    for (const { name } of callsOf(reader.response(row.output) ?? {})) asked.add(name);
  }
  for (const row of rows) if (typeOf(row) === 'tool') asked.delete(asText(row.name));
  return asked;
}

/** Traces and observations from Langfuse's pages, its API, an export or an ingestion batch. */
export const langfuse: GroupedFormat<Row> = {
  name: 'Langfuse export',
  recognises: (record) => rowsIn(record).length > 0,
  *split(record, place) {
    for (const row of rowsIn(record)) {
      reportUnreadTimes(place, row.fields, 'startTime', 'endTime');
      yield [asText(row.isTrace ? row.fields.id : row.fields.traceId), row];
    }
  },
  assemble(pieces) {
    const merged = (ofTrace: boolean) =>
      mergedById(pieces.filter(({ isTrace }) => isTrace === ofTrace).map(({ fields }) => fields));
    const [[trace = {}], rows] = [merged(true), merged(false)];
    if (rows.length === 0) {
      return traceOfSpans([spanOf({ ...trace, startTime: trace.timestamp }, trace, 'chain')]);
    }
    const tools = untypedTools(rows);
    const isTool = (row: JsonObject) => typeOf(row) === 'span' && tools.has(asText(row.name));
    return traceOfSpans(rows.map((row) => spanOf(row, trace, isTool(row) ? 'tool' : typeOf(row))));
  },
};
