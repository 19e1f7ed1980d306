import type { CallArguments } from '../../shared/api/contract.ts';
import type { ToolId } from '../../shared/catalogue/entries.ts';
import type { ToolDefinition } from '../../shared/trace/tool.ts';
import { keepAgentEdits, type SavedEdit } from './catalogue/agent-edits.ts';
import type { AgentTools } from './catalogue/lineages.ts';
import { listTools } from './catalogue/list-tools.ts';
import { putListing } from './catalogue/sightings.ts';
import { listCalls, listOffers, listVersions } from './catalogue/tool-uses.ts';
import { dropUnusedTools, findToolKey, noteVersion, requireVersion } from './catalogue/versions.ts';
import type { Database } from './database.ts';

export interface ServerListing {
  agentPath: string;
  server: string;
  at: number;
  tools: ToolDefinition[];
}

export function catalogueOperations(db: Database) {
  const ofTool = <Item>(tool: ToolId, list: (key: number) => Item[]) =>
    db.read(() => {
      const key = findToolKey(db, tool);
      return key === undefined ? [] : list(key);
    });

  return {
    listTools: (agents: AgentTools[]) => db.read(() => listTools(db, agents)),
    toolVersions: (tool: ToolId) => ofTool(tool, (key) => listVersions(db, key)),
    toolCalls: (query: CallArguments<'catalogue.calls'>) =>
      ofTool(query, (key) => listCalls(db, key, query)),
    toolOffers: (tool: ToolId) => ofTool(tool, (key) => listOffers(db, key)),

    keepAgentEdits: (agents: AgentTools[], saved: SavedEdit | null) =>
      keepAgentEdits(db, agents, saved),
    /** A list that came from connecting, outside any trace. */
    keepListing: ({ tools, ...place }: ServerListing) =>
      db.write(() => putListing(db, { ...place, trace: null, step: null }, tools)),
    forgetListings: (agentPath: string) =>
      db.write(() => {
        db.run('DELETE FROM tool_sightings WHERE trace IS NULL AND agent_path = ?', agentPath);
        dropUnusedTools(db);
      }),
    noteToolVersion: (id: string, note: string) =>
      db.write(() => noteVersion(db, requireVersion(db, id).key, note)),
    dismissToolChange: (id: string, at: number) =>
      db.write(() => {
        const { key } = requireVersion(db, id);
        db.run('INSERT OR IGNORE INTO dismissed_tool_changes VALUES (?, ?)', key, at);
      }),
  };
}
