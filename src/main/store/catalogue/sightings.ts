import { hash } from 'node:crypto';
import type { Edits } from '../../../shared/agent/agent.ts';
import { editOf } from '../../../shared/agent/offer-tools.ts';
import { originOf } from '../../../shared/agent/origin-of.ts';
import { isByHand, UNKNOWN_SERVER } from '../../../shared/catalogue/entries.ts';
import { editToward } from '../../../shared/catalogue/version-edits.ts';
import type { EventOf, TraceEvent } from '../../../shared/trace/event.ts';
import { isOpen, type Step } from '../../../shared/trace/step.ts';
import type { OfferedTool, ToolDefinition, ToolResult } from '../../../shared/trace/tool.ts';
import type { Database } from '../database.ts';
import type { TraceRow } from '../traces.ts';
import { putEdit, putServerVersion, type VersionRow } from './versions.ts';

interface Sighting {
  kind: 'listed' | 'offered' | 'called';
  trace: number | null;
  step: string | null;
  agentPath: string | null;
  server: string | null;
  at: number;
}

/** A trace's calls mostly offer one and the same list, and call its very tools. */
const digests = new WeakMap<object, string>();

function digestOf(contents: object | string): string {
  const known = typeof contents === 'object' && digests.get(contents);
  const digest = known || hash('sha256', JSON.stringify(contents), 'base64url');
  if (typeof contents === 'object') digests.set(contents, digest);
  return digest;
}

const MAX_NOTED = 1000;

/** What has been stored, each with the earliest time that it is known to have been seen at. */
class Noted<Value> {
  readonly #entries = new Map<string, { value: Value; at: number }>();

  /** An imported trace can be older than all that is here, and then moves the versions' dates. */
  put(key: string, at: number, store: () => Value): Value {
    const known = this.#entries.get(key);
    if (known && known.at <= at) return known.value;
    const value = store();
    if (this.#entries.size >= MAX_NOTED) this.#entries.clear();
    this.#entries.set(key, { value, at });
    return value;
  }
}

const notedSets = () => new Noted<number>();
const notedVersions = () => new Noted<VersionRow>();

function putSet(db: Database, digest: string, at: number, putMembers: () => VersionRow[]): number {
  const known = db.get<{ key: number }>('SELECT key FROM tool_sets WHERE hash = ?', digest);
  const set =
    known?.key ?? Number(db.run('INSERT INTO tool_sets (hash) VALUES (?)', digest).lastInsertRowid);
  if (known && db.get('SELECT 1 FROM tool_sightings WHERE tool_set = ? AND at <= ?', set, at)) {
    return set;
  }
  for (const { key } of putMembers()) {
    db.run('INSERT OR IGNORE INTO tool_set_members VALUES (?, ?)', set, key);
  }
  return set;
}

/** `contents` stands for the members, so that a list which was seen before costs one hash. */
function putSighting(
  db: Database,
  { kind, trace, step, agentPath, server, at }: Sighting,
  contents: object | string,
  putMembers: () => VersionRow[],
): void {
  const digest = digestOf(contents);
  const set = db.notes(notedSets).put(digest, at, () => putSet(db, digest, at, putMembers));
  db.run(
    `INSERT OR IGNORE INTO tool_sightings (kind, tool_set, trace, step, agent_path, server, at)
     VALUES (?, ?, ?, ?, ?, ?, ?)`,
    kind,
    set,
    trace,
    step,
    agentPath,
    server,
    at,
  );
}

export function putListing(
  db: Database,
  place: Omit<Sighting, 'kind'> & { server: string },
  definitions: readonly ToolDefinition[],
): void {
  const { server, at } = place;
  putSighting(db, { ...place, kind: 'listed' }, [server, definitions], () =>
    definitions.map((definition) => putServerVersion(db, { server, definition }, at)),
  );
}

export interface TraceContext {
  trace: TraceRow;
  /** The edits of the run that the event belongs to. */
  readEdits(): Edits;
}

function putOffered(db: Database, tool: OfferedTool, at: number, context: TraceContext) {
  const seen = { name: tool.name, description: tool.description, inputSchema: tool.parameters };
  const origin = originOf({ ...tool, ...tool.beforeProxy });
  const { definition } = origin;
  // A name also changes when two servers share it or a provider would refuse it. That is no edit.
  const renamed = tool.name === definition.name ? {} : editOf(origin, context.readEdits());
  const edited = { ...seen, name: renamed.name ?? definition.name };
  return db
    .notes(notedVersions)
    .put(`${digestOf(tool)} ${edited.name}`, at, () =>
      putEdit(db, putServerVersion(db, origin, at), editToward(definition, edited), at),
    );
}

function resultBytes({ content }: ToolResult): number {
  return content.reduce(
    (sum, part) =>
      sum +
      (part.type === 'text'
        ? Buffer.byteLength(part.text)
        : Buffer.byteLength(part.data, 'base64')),
    0,
  );
}

function putCall(
  db: Database,
  event: EventOf<'tool.requested'>,
  place: Omit<Sighting, 'kind'>,
  context: TraceContext,
): void {
  // A name that the model made up is no tool, and a fork cannot run one that only its parent knew.
  if (!event.tool?.name || event.tool.origin?.server === UNKNOWN_SERVER) return;
  const version = putOffered(db, event.tool, place.at, context);
  db.run(
    `INSERT OR IGNORE INTO tool_calls (trace, step, tool, version, at, by_hand)
     VALUES (?, ?, ?, ?, ?, ?)`,
    place.trace,
    event.step,
    version.tool,
    version.key,
    place.at,
    Number(isByHand(event)),
  );
  const wasOffered = db.get(
    `SELECT 1 FROM tool_sightings CROSS JOIN tool_set_members USING (tool_set)
     WHERE trace = ? AND step = ? AND version = ?`,
    place.trace,
    event.parent,
    version.key,
  );
  if (!wasOffered) putSighting(db, { ...place, kind: 'called' }, version.id, () => [version]);
}

/** Brings the catalogue up to date with one event. `step` is its step as it was before. */
export function catalogueEvent(
  db: Database,
  event: TraceEvent,
  step: Step | undefined,
  context: TraceContext,
): void {
  if (!('step' in event) || (step && !isOpen(step))) return;
  const { key: trace, agentPath, addedAt } = context.trace;
  const place = { trace, step: event.step, agentPath, server: null, at: event.at ?? addedAt };
  if (event.type === 'discovery.ended' && step && event.error === null) {
    putListing(db, { ...place, server: step.name }, event.tools);
  } else if (event.type === 'model.context' && step) {
    putSighting(db, { ...place, kind: 'offered' }, event.tools, () =>
      event.tools.filter(({ name }) => name).map((tool) => putOffered(db, tool, place.at, context)),
    );
  } else if (event.type === 'tool.requested' && !step) {
    putCall(db, event, place, context);
  } else if (event.type === 'tool.ended' && event.source) {
    // The tool did not run, so the result says nothing about it.
    db.run('DELETE FROM tool_calls WHERE trace = ? AND step = ?', trace, event.step);
  } else if (event.type === 'tool.ended') {
    db.run(
      'UPDATE tool_calls SET status = ?, result_bytes = ? WHERE trace = ? AND step = ?',
      event.status,
      resultBytes(event.result),
      trace,
      event.step,
    );
  }
}

export function uncatalogueTrace(db: Database, traceKey: number): void {
  db.run('DELETE FROM tool_sightings WHERE trace = ?', traceKey);
  db.run('DELETE FROM tool_calls WHERE trace = ?', traceKey);
}
