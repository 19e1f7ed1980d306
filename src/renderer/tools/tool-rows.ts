import { AGENT_DEFAULTS, type FormatId, type ToolEdit } from '../../shared/agent/agent.ts';
import { applyEdit } from '../../shared/agent/apply-edit.ts';
import { offerTools } from '../../shared/agent/offer-tools.ts';
import type { CatalogueTool, ToolState } from '../../shared/catalogue/entries.ts';
import { schemaChanges, type SchemaChange } from '../../shared/catalogue/schema-changes.ts';
import {
  coveredChanges,
  effectiveEdit,
  type CoveredText,
} from '../../shared/catalogue/version-edits.ts';
import { groupBy } from '../../shared/group-by.ts';
import type { ToolDefinition } from '../../shared/trace/tool.ts';
import { formatOn } from '../../shared/wire/tool-forms.ts';
import type { UsableAgent } from '../agents/agent-queries.ts';

/** A tool as one agent has it, or as traces show it. */
export interface ToolRow extends CatalogueTool {
  key: string;
  state: ToolState;
  agent: UsableAgent | undefined;
  format: FormatId;
  /** The server's. */
  definition: ToolDefinition;
  /** Only what differs from the server's definition. */
  edit: ToolEdit;
  edited: ToolDefinition;
  /** Of the server's latest change, until it is dismissed. */
  schemaChanges: SchemaChange[];
  /** Changes of the server's that the edit keeps from the model. */
  covered: CoveredText[];
  /** Rows of one group are offered together: an agent's, or else one server's. */
  group: string;
}

function rowOf(tool: CatalogueTool, state: ToolState, agents: readonly UsableAgent[]): ToolRow {
  const { agentPath, change, editedOn } = state;
  const { definition } = state.server;
  const agent = agents.find(({ path }) => path === agentPath);
  const edit = effectiveEdit(definition, state.edit);
  return {
    ...tool,
    key: JSON.stringify([agentPath, tool.server, tool.name]),
    state,
    agent,
    format: agent?.agent.format ?? AGENT_DEFAULTS.format,
    definition,
    edit,
    edited: applyEdit(definition, edit),
    schemaChanges: change ? schemaChanges(change.from.definition, definition) : [],
    covered: editedOn ? coveredChanges(editedOn.definition, definition, state.edit) : [],
    group: JSON.stringify(agentPath ?? [tool.server]),
  };
}

export function toolRows(tools: readonly CatalogueTool[], agents: readonly UsableAgent[]) {
  return tools.flatMap((tool) => tool.states.map((state) => rowOf(tool, state, agents)));
}

/** One row for each tool: the agent's, or with no agent chosen the most recently seen. */
export function rowsInScope(rows: readonly ToolRow[], agentPath: string | null): ToolRow[] {
  return rows.filter(({ state, states }) =>
    agentPath === null ? state === states[0] : state.agentPath === agentPath,
  );
}

export const isOffered = ({ state, edit }: ToolRow): boolean => state.listed && !edit.hidden;

export function groupsOf(rows: readonly ToolRow[]): ToolRow[][] {
  return [...groupBy(rows, ({ group }) => group).values()];
}

/** The text that stands for each offered tool in a request, by the row's key. */
export function sentTexts(rows: readonly ToolRow[]): Map<string, string> {
  return new Map(
    groupsOf(rows.filter(isOffered)).flatMap((group) => {
      const tools = group.map(({ server, edited }) => ({ server, definition: edited }));
      const { format = AGENT_DEFAULTS.format, agent } = group[0] ?? {};
      const offered = offerTools(tools, {}, formatOn(format, agent?.agent.model.api ?? 'chat'));
      return group.map(({ key }, index) => [key, offered[index]?.sentAs ?? ''] as const);
    }),
  );
}

export function matchesSearch(row: ToolRow, search: string): boolean {
  const { server, name, definition, edited } = row;
  const text = [
    server,
    name,
    edited.name,
    definition.title,
    definition.description,
    edited.description,
  ]
    .join('\n')
    .toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

export const errorRate = ({ errors, answered }: CatalogueTool): number | null =>
  answered > 0 ? errors / answered : null;
