import { editOf, qualifiedName } from '../../../shared/agent/offer-tools.ts';
import {
  UNKNOWN_SERVER,
  type CatalogueTool,
  type ToolState,
} from '../../../shared/catalogue/entries.ts';
import type { Database } from '../database.ts';
import { named, writtenAs } from './agent-edits.ts';
import { knownTools, type AgentTools, type KnownTool, type Lineage } from './lineages.ts';
import { editVersion, serverVersionOf } from './versions.ts';

function changeOf(db: Database, tool: KnownTool, { spans }: Lineage): ToolState['change'] {
  const [present, previous] = spans;
  // Tools of no known server share only a name.
  if (!previous || tool.server === UNKNOWN_SERVER) return null;
  // A server that goes back to an earlier definition did so after it last gave the other.
  const at = Math.max(present.firstAt, previous.lastAt);
  const sql = 'SELECT 1 FROM dismissed_tool_changes WHERE version = ? AND at = ?';
  return db.get(sql, present.version.key, at)
    ? null
    : { from: serverVersionOf(previous.version), at };
}

/** As in a run: the bare name, unless another of the agent's servers has it too. */
function editKeyOf(tool: KnownTool, { agent }: Lineage, namesakes: readonly KnownTool[]): string {
  if (!agent) return tool.name;
  const qualified = qualifiedName(named(tool));
  const isShared = namesakes.some(
    (other) => other !== tool && other.lineages.some((lineage) => lineage.agent === agent),
  );
  return isShared || Object.hasOwn(agent.edits, qualified) ? qualified : tool.name;
}

function stateOf(
  db: Database,
  tool: KnownTool,
  lineage: Lineage,
  namesakes: readonly KnownTool[],
): ToolState {
  const { agent, listed } = lineage;
  const base = lineage.spans[0].version;
  const edit = editOf(named(tool), agent?.edits ?? {});
  const firstBase = writtenAs(tool, base, edit)?.base;
  const editedOn = tool.versions.find(({ key }) => key === firstBase && key !== base.key);
  return {
    agentPath: agent?.path ?? null,
    server: serverVersionOf(base),
    edit,
    editKey: editKeyOf(tool, lineage, namesakes),
    version: (editVersion(base, edit) ?? base).id,
    listed,
    change: changeOf(db, tool, lineage),
    editedOn: editedOn ? serverVersionOf(editedOn) : null,
  };
}

function medianResultBytes(db: Database, tool: number, count: number): number | null {
  const middle = db.get<{ bytes: number | null }>(
    `SELECT avg(result_bytes) AS bytes FROM (
       SELECT result_bytes FROM tool_calls WHERE tool = ? AND status = 'ok'
       ORDER BY result_bytes LIMIT ? OFFSET ?)`,
    tool,
    2 - (count % 2),
    Math.max(0, Math.floor((count - 1) / 2)),
  );
  return middle?.bytes ?? null;
}

function figuresOf(db: Database, tool: number) {
  const counts = db.all<{ status: string | null; count: number }>(
    'SELECT status, count(*) AS count FROM tool_calls WHERE tool = ? GROUP BY status',
    tool,
  );
  const countOf = (status: string) => counts.find((row) => row.status === status)?.count ?? 0;
  return {
    calls: counts.reduce((sum, { count }) => sum + count, 0),
    answered: countOf('ok') + countOf('error'),
    errors: countOf('error'),
    medianResultBytes: medianResultBytes(db, tool, countOf('ok')),
  };
}

export function listTools(db: Database, agents: readonly AgentTools[]): CatalogueTool[] {
  const tools = knownTools(db, agents);
  const byName = Map.groupBy(tools, (tool) => tool.name);
  return tools.map((tool) => {
    const { server, name, versions, lineages } = tool;
    const state = (lineage: Lineage) => stateOf(db, tool, lineage, byName.get(name) ?? []);
    const [first, ...others] = lineages;
    return {
      server,
      name,
      states: [state(first), ...others.map(state)],
      versions: versions.length,
      ...figuresOf(db, tool.key),
    };
  });
}
