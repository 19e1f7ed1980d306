import type { Edits } from '../../../shared/agent/agent.ts';
import type { ToolId } from '../../../shared/catalogue/entries.ts';
import type { Database } from '../database.ts';
import { versionsOf, type VersionRow } from './versions.ts';

/** What the catalogue needs of an agent file. */
export interface AgentTools {
  path: string;
  servers: string[];
  edits: Edits;
}

interface Span {
  version: VersionRow;
  firstAt: number;
  lastAt: number;
}

/** The definitions that one agent's server has given a tool, the latest first. */
export interface Lineage {
  agent: AgentTools | null;
  spans: [Span, ...Span[]];
  listed: boolean;
}

export interface KnownTool extends ToolId {
  key: number;
  versions: VersionRow[];
  /** The most recently seen first. Without an agent only when no agent has the tool. */
  lineages: [Lineage, ...Lineage[]];
}

interface SightingRow extends ToolId {
  tool: number;
  version: number;
  agentPath: string | null;
  kind: string;
  firstAt: number;
  lastAt: number;
}

const SIGHTINGS = `
  SELECT tools.key AS tool, tools.server, tools.name, coalesce(base, version) AS version,
    agentPath, kind, min(firstAt) AS firstAt, max(lastAt) AS lastAt
  FROM (
    SELECT tool_set, agent_path AS agentPath, kind, min(at) AS firstAt, max(at) AS lastAt
    FROM tool_sightings GROUP BY tool_set, agent_path, kind
  )
  JOIN tool_set_members USING (tool_set)
  JOIN tool_versions ON tool_versions.key = version
  JOIN tools ON tools.key = tool_versions.tool
  GROUP BY coalesce(base, tool_set_members.version), agentPath, kind
  ORDER BY tools.server, tools.name, lastAt DESC`;

function latestListings(db: Database): Map<string, number> {
  const rows = db.all<{ agentPath: string; server: string; at: number }>(
    `SELECT agent_path AS agentPath, server, max(at) AS at FROM tool_sightings
     WHERE kind = 'listed' AND agent_path IS NOT NULL GROUP BY agent_path, server`,
  );
  return new Map(rows.map((row) => [JSON.stringify([row.agentPath, row.server]), row.at]));
}

function spansOf(rows: readonly SightingRow[], versions: readonly VersionRow[]): Span[] {
  return versions
    .flatMap((version) => {
      const own = rows.filter((row) => row.version === version.key);
      const firstAt = Math.min(...own.map((row) => row.firstAt));
      const lastAt = Math.max(...own.map((row) => row.lastAt));
      return own.length > 0 ? [{ version, firstAt, lastAt }] : [];
    })
    .toSorted((a, b) => b.lastAt - a.lastAt);
}

/** Every tool that was listed, offered or called, by server and name. */
export function knownTools(db: Database, agents: readonly AgentTools[]): KnownTool[] {
  const listedAt = latestListings(db);
  const byTool = Map.groupBy(db.all<SightingRow>(SIGHTINGS), (row) => row.tool);
  return [...byTool].flatMap(([key, rows]) => {
    const { server = '', name = '' } = rows[0] ?? {};
    const versions = versionsOf(db, key);

    function lineageOf(agent: AgentTools | null): Lineage[] {
      const own = agent
        ? rows.filter((row) => row.kind === 'listed' && row.agentPath === agent.path)
        : rows;
      const [latest, ...earlier] = spansOf(own, versions);
      if (!latest) return [];
      const listed = !agent || latest.lastAt === listedAt.get(JSON.stringify([agent.path, server]));
      return [{ agent, spans: [latest, ...earlier], listed }];
    }

    const ofAgents = agents
      .filter((agent) => agent.servers.includes(server))
      .flatMap(lineageOf)
      .toSorted((a, b) => b.spans[0].lastAt - a.spans[0].lastAt);
    const [first, ...others] = ofAgents.length > 0 ? ofAgents : lineageOf(null);
    if (!first) return [];
    return [{ key, server, name, versions, lineages: [first, ...others] } satisfies KnownTool];
  });
}
