import type { JsonObject } from '../../../shared/json.ts';
import { asText, objectOr } from '../../../shared/wire/values.ts';
import type { Span } from '../../../shared/spans/span.ts';
import { decoded, listAt, objectsAt, textAt } from '../../../shared/spans/values.ts';
import type { GroupedFormat } from '../format.ts';
import { attributesFrom, mergedById, prefixed, traceOfSpans } from './span-trace.ts';
import { reportUnreadTimes, timeOf } from './times.ts';

const OWN_FIELDS =
  /^(id|name|operation|trace_id|run_type|(start|end)_time|error|extra|dotted_order|(parent|child|direct_child)_run(s|_ids?))$/;
const ID_LENGTH = 36;

function* runsIn(run: JsonObject): Generator<JsonObject> {
  const { child_runs: children, ...own } = run;
  yield own;
  for (const child of objectsAt(children)) yield* runsIn({ ...child, parent_run_id: run.id });
}

/** Flat runs that name no trace stay together, since a parent may be anywhere in the file. */
function traceOf(run: JsonObject): string {
  const ordered = textAt(run.dotted_order)?.split('.')[0]?.slice(-ID_LENGTH);
  const isWholeTree = Array.isArray(run.child_runs) && !run.parent_run_id;
  return asText(
    run.trace_id ?? ordered ?? listAt(run.parent_run_ids)[0] ?? (isWholeTree ? run.id : ''),
  );
}

function spanOf(run: JsonObject, traceId: string): Span {
  const { metadata, invocation_params: given, runtime, ...extra } = objectOr(decoded(run.extra));
  const { tools, functions, ...params } = objectOr(given);
  const events = objectsAt(decoded(run.events)).filter(
    ({ name }) => !/^(start|end)$/.test(asText(name)),
  );
  return {
    traceId,
    id: asText(run.id),
    parentId: textAt(run.parent_run_id) ?? null,
    name: asText(run.name),
    startedAt: timeOf(run.start_time),
    endedAt: timeOf(run.end_time),
    error: textAt(run.error) ?? null,
    attributes: attributesFrom({
      'langsmith.span.kind': run.run_type,
      ...Object.fromEntries(Object.entries(run).filter(([key]) => !OWN_FIELDS.test(key))),
      ...extra,
      events,
      invocation_params: params,
      'invocation_params.tools': tools ?? functions,
      ...prefixed('langsmith.metadata.', metadata),
    }),
    resource: prefixed('runtime.', runtime),
  };
}

/** Runs from LangSmith's API, a bulk export, or a log of what was sent to it. */
export const langSmith: GroupedFormat<JsonObject> = {
  name: 'LangSmith runs',
  // A run is posted when it starts and patched when it ends. A patch has no `run_type`.
  recognises: (record) =>
    'run_type' in record ||
    ('id' in record && ('dotted_order' in record || record.operation === 'patch')),
  batchKeys: ['runs'],
  *split(record, place) {
    for (const run of runsIn(record)) {
      reportUnreadTimes(place, run, 'start_time', 'end_time');
      yield [traceOf(record), run];
    }
  },
  assemble(pieces, key) {
    const posts = pieces.filter((run) => 'run_type' in run);
    const posted = new Map(posts.map((run) => [run.id, objectOr(decoded(run.extra))]));
    const withExtra = (run: JsonObject) => ({
      ...run,
      extra: { ...posted.get(run.id), ...objectOr(decoded(run.extra)) },
    });
    return traceOfSpans(mergedById(pieces).map((run) => spanOf(withExtra(run), key)));
  },
};
