import type { ToolEdit } from '../../../shared/agent/agent.ts';
import { editOf, qualifiedName } from '../../../shared/agent/offer-tools.ts';
import type { ToolId } from '../../../shared/catalogue/entries.ts';
import type { ServerTool } from '../../../shared/trace/tool.ts';
import type { Database } from '../database.ts';
import { knownTools, type AgentTools, type KnownTool } from './lineages.ts';
import { editVersion, keepVersion, noteVersion, putEdit, type VersionRow } from './versions.ts';

/** An edit that the user has just saved, under this key of this agent's `edits`. */
export interface SavedEdit {
  path: string;
  key: string;
  note?: string | undefined;
}

/** Enough of a tool to find its edit by. */
export function named({ server, name }: ToolId): ServerTool {
  return { server, definition: { name, inputSchema: {} } };
}

/**
 * The version that this edit was first written as. An edit outlives the server's changes, so the
 * same edit can lie over several definitions.
 */
export function writtenAs(
  { versions }: KnownTool,
  present: VersionRow,
  edit: ToolEdit,
): VersionRow | undefined {
  const bases = versions.filter(({ base }) => base === null);
  const ids = new Set(bases.map((base) => editVersion(base, edit)?.id));
  const matches = versions.filter(({ id }) => ids.has(id));
  const written = matches
    .filter(({ writtenAt }) => writtenAt !== null)
    .toSorted((a, b) => (b.writtenAt ?? 0) - (a.writtenAt ?? 0));
  return written.find(({ base }) => base === present.key) ?? written[0] ?? matches[0];
}

function markWritten(db: Database, version: VersionRow, at: number): void {
  db.run('UPDATE tool_versions SET kept = 1, written_at = ? WHERE key = ?', at, version.key);
}

function keepEdit(db: Database, tool: KnownTool, agent: AgentTools, saved: SavedEdit | null) {
  const keys = [tool.name, qualifiedName(named(tool))];
  const isSaved = saved?.path === agent.path && keys.includes(saved.key);
  const own = tool.lineages.find((lineage) => lineage.agent === agent);
  // An edit can be saved from an imported trace, for a server that the agent has not yet started.
  const lineage = own ?? (isSaved && agent.servers.includes(tool.server) && tool.lineages[0]);
  if (!lineage) return;

  const base = lineage.spans[0].version;
  const edit = editOf(named(tool), agent.edits);
  const now = Date.now();
  const version = putEdit(db, base, edit, now);
  if (isSaved && saved.note?.trim()) noteVersion(db, version.key, saved.note.trim());
  if (version === base) return;
  if (!version.kept) keepVersion(db, version.key);
  const first = isSaved ? version : (writtenAs(tool, base, edit) ?? version);
  if (isSaved || first.writtenAt === null) markWritten(db, first, now);
}

/** Makes a version of each edit in the agent files, however it got there. */
export function keepAgentEdits(
  db: Database,
  agents: readonly AgentTools[],
  saved: SavedEdit | null = null,
): void {
  const editors = agents.filter(
    ({ path, edits }) => path === saved?.path || Object.keys(edits).length > 0,
  );
  if (editors.length === 0) return;
  db.write(() => {
    for (const tool of knownTools(db, agents)) {
      for (const agent of editors) keepEdit(db, tool, agent, saved);
    }
  });
}
