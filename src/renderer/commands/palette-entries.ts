import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Bot, ChevronRight, ListChecks, ListTree, Wrench, type LucideIcon } from 'lucide-react';
import { useState } from 'react';
import { plural } from '../../shared/text.ts';
import { openAgent } from '../agents/agent-actions.ts';
import { useAgents } from '../agents/agent-queries.ts';
import { call } from '../data/client.ts';
import { PAGES } from '../shell/pages.tsx';
import { openSuite, useSuites } from '../suites/suite-queries.ts';
import { serverLabel } from '../tools/figures.ts';
import { rowsInScope } from '../tools/tool-rows.ts';
import { showTool, useTools } from '../tools/use-tools.ts';
import { openListing } from '../traces/trace-row.tsx';
import { shortTime } from '../traces/when.ts';
import { useSettled } from '../ui/use-settled.ts';
import { COMMAND_GROUPS, COMMANDS, type CommandId } from './catalogue.ts';
import { bestMatches } from './matching.ts';
import { applicableCommands, runCommand } from './registry.ts';

const MAX_MATCHES = 8;
const RECENT_TRACES = 3;

export interface Entry {
  key: string;
  title: string;
  detail?: string | undefined;
  icon: LucideIcon;
  command?: CommandId;
  run(): unknown;
}

function commandEntry(id: CommandId): Entry {
  const { title, group } = COMMANDS[id];
  const icon = Object.values(PAGES).find(({ page }) => id === `go.${page}`)?.icon ?? ChevronRight;
  return { key: id, title, detail: group, icon, command: id, run: () => runCommand(id) };
}

function useTraceEntries(search: string): { traces: Entry[]; isSearching: boolean } {
  const settled = useSettled(search);
  const {
    data = [],
    isPlaceholderData,
    isPending,
  } = useQuery({
    queryKey: ['traces', 'palette', settled],
    queryFn: () => call('traces.list', { search: settled || undefined, limit: MAX_MATCHES }),
    placeholderData: keepPreviousData,
  });
  const traces = data.map((trace) => ({
    key: `trace ${trace.id}`,
    title: trace.title,
    detail: [...(trace.tags ?? []), trace.fork && 'Fork', shortTime(trace)]
      .filter(Boolean)
      .join(' · '),
    icon: ListTree,
    run: () => openListing(trace),
  }));
  const isSearching = isPending || isPlaceholderData || settled !== search;
  // Enter must not open what an earlier search found.
  return { traces: isSearching ? bestMatches(traces, search) : traces, isSearching };
}

function usePlaceEntries(): Entry[] {
  const { rows = [] } = useTools();
  const { data: agents = [] } = useAgents();
  const { data: suites = [] } = useSuites();
  return [
    ...rowsInScope(rows, null).map((row) => ({
      key: `tool ${row.key}`,
      title: row.name,
      detail: `Tool · ${serverLabel(row.server)}`,
      icon: Wrench,
      run: () => showTool(row, null),
    })),
    ...agents.map(({ path, name }) => ({
      key: `agent ${path}`,
      title: name,
      detail: 'Agent',
      icon: Bot,
      run: () => openAgent(path),
    })),
    ...suites.map(({ path, name, cases }) => ({
      key: `suite ${path}`,
      title: name,
      detail: `Suite · ${plural(cases, 'case')}`,
      icon: ListChecks,
      run: () => openSuite(path),
    })),
  ];
}

/** With no search, the latest traces and every command that applies. Else the best matches. */
export function usePaletteGroups(search: string) {
  const [ids] = useState(() => applicableCommands().filter((id) => !COMMANDS[id].keysOnly));
  const { traces, isSearching } = useTraceEntries(search);
  const places = usePlaceEntries();
  const groups: { heading: string; entries: Entry[] }[] = search
    ? [
        {
          heading: 'Commands and places',
          entries: bestMatches([...ids.map(commandEntry), ...places], search).slice(0, MAX_MATCHES),
        },
        { heading: 'Traces', entries: traces },
      ]
    : [
        { heading: 'Latest traces', entries: traces.slice(0, RECENT_TRACES) },
        ...COMMAND_GROUPS.map((heading) => ({
          heading,
          entries: ids
            .filter((id) => COMMANDS[id].group === heading)
            .map((id) => ({ ...commandEntry(id), detail: undefined })),
        })),
      ];
  return { groups: groups.filter(({ entries }) => entries.length > 0), isSearching };
}
