import { useMemo } from 'react';
import { create } from 'zustand';
import type { ToolEdit } from '../../shared/agent/agent.ts';
import type { StepLink, ToolId } from '../../shared/catalogue/entries.ts';
import { isUsable, useAgents } from '../agents/agent-queries.ts';
import { useTokenCounter } from '../data/use-token-counter.ts';
import { saveEdit } from '../edits/save-edit.ts';
import { navigate, useView } from '../state/view.ts';
import { changeCatalogue, useCatalogue } from './catalogue-queries.ts';
import { sentTexts, toolRows, type ToolRow } from './tool-rows.ts';

export const useToolSearch = create<{ search: string }>(() => ({ search: '' }));

/** `rows` is undefined until both the catalogue and the agents have loaded. */
export function useTools() {
  const catalogue = useCatalogue();
  const entries = useAgents();
  const tools = catalogue.data?.tools;
  const agents = useMemo(() => entries.data?.filter(isUsable), [entries.data]);
  const rows = useMemo(() => tools && agents && toolRows(tools, agents), [tools, agents]);
  const named = useView((view) => view.agent);
  return {
    rows,
    agents: agents ?? [],
    /** The agent whose tools are shown, or null for all. */
    scope: agents?.find(({ path }) => path === named)?.path ?? null,
    error: catalogue.error ?? entries.error,
  };
}

/** By the row's key. A tool that is not offered has none, and none has until the counter loads. */
export function useTokenCosts(rows: readonly ToolRow[]): Map<string, number> {
  const count = useTokenCounter();
  return useMemo(
    () => new Map(count && [...sentTexts(rows)].map(([key, text]) => [key, count(text)])),
    [count, rows],
  );
}

/** Keeps the chosen agent. Null shows the table. */
export function showTool(tool: ToolId | null, agent = useView.getState().agent): void {
  navigate({ page: 'tools', agent, server: tool?.server ?? null, tool: tool?.name ?? null });
}

export const showStep = ({ traceId, step }: StepLink): void => navigate({ trace: traceId, step });

export async function saveToolEdit(row: ToolRow, edit: ToolEdit, note = ''): Promise<void> {
  const { agent, server, definition, state } = row;
  if (!agent) throw new Error('None of your agents has this tool, so there is no file to save in.');
  await changeCatalogue(
    saveEdit(agent, { server, definition, editKey: state.editKey }, edit, note),
  );
}
