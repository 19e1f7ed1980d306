import { SearchX, Wrench } from 'lucide-react';
import { useMemo } from 'react';
import { checkTool, type CheckedTool } from '../../shared/lint/check-tool.ts';
import type { ToolState } from '../../shared/catalogue/entries.ts';
import type { LintFinding } from '../../shared/lint/finding.ts';
import { lintChecked } from '../../shared/lint/lint.ts';
import { plural } from '../../shared/text.ts';
import { distinctName } from '../../shared/namesakes.ts';
import { serverNames } from '../../shared/tool-files/servers.ts';
import type { UsableAgent } from '../agents/agent-queries.ts';
import { Paged } from '../content/fold.tsx';
import { LintPanel } from '../lint/lint-panel.tsx';
import { useDocumentTitle } from '../shell/use-document-title.ts';
import { EmptyState } from '../ui/display.tsx';
import { Select } from '../ui/fields.tsx';
import { PageHeader } from '../ui/page-header.tsx';
import { AgentCard } from './agent-card.tsx';
import { serverLabel } from './figures.ts';
import { groupsOf, isOffered, matchesSearch, rowsInScope, type ToolRow } from './tool-rows.ts';
import { ToolTable } from './tool-table.tsx';
import { showTool, useTokenCosts, useToolSearch } from './use-tools.ts';

const ALL = '';

interface LintedGroup {
  rows: ToolRow[];
  findings: LintFinding[];
}

/** A live run changes figures many times a second, and leaves the states as they were. */
const checked = new WeakMap<ToolState, CheckedTool>();

function checkOnce({ state, edited, server }: ToolRow): CheckedTool {
  const tool = checked.get(state) ?? checkTool(edited, { server });
  checked.set(state, tool);
  return tool;
}

/** Tools collide or overlap only with those that they are offered with. */
function lintGroups(rows: readonly ToolRow[]): LintedGroup[] {
  return groupsOf(rows.filter(isOffered)).map((group) => ({
    rows: group,
    findings: lintChecked(group.map(checkOnce)),
  }));
}

function GroupLint({ rows, findings, titled }: LintedGroup & { titled: boolean }) {
  const [first] = rows;
  function show(name: string) {
    const row = rows.find(({ edited }) => edited.name === name);
    if (row) showTool(row, row.state === row.states[0] ? undefined : row.state.agentPath);
  }
  return (
    <div>
      {titled && first && <h2>{first.agent?.name ?? serverLabel(first.server)}</h2>}
      <LintPanel findings={findings} onShowTool={show} />
    </div>
  );
}

interface OverviewProps {
  rows: ToolRow[];
  agents: UsableAgent[];
  scope: string | null;
}

export function Overview({ rows, agents, scope }: OverviewProps) {
  useDocumentTitle('Tools');
  const search = useToolSearch((state) => state.search.trim());
  const costs = useTokenCosts(rows);
  const linted = useMemo(() => lintGroups(rows), [rows]);
  const findings = useMemo(
    () =>
      new Map(
        linted.flatMap((group) =>
          group.rows.map(({ key, edited }) => [
            key,
            group.findings.filter(({ tool }) => tool === edited.name),
          ]),
        ),
      ),
    [linted],
  );
  const inScope = rowsInScope(rows, scope);
  const shown = inScope.filter((row) => matchesSearch(row, search));
  const groups = linted.filter((group) => scope === null || group.rows[0]?.agent?.path === scope);
  const connectable = agents.filter(
    ({ path, agent }) => path === (scope ?? path) && serverNames(agent).length > 0,
  );
  const choices = agents.map((agent) => ({
    value: agent.path,
    label: distinctName(agent, agents),
  }));

  return (
    <div className="tools-page">
      <PageHeader
        title="Tools"
        details={
          <output className="numeric">
            {search && `${shown.length} of `}
            {plural(inScope.length, 'tool')}
          </output>
        }
      >
        <Select
          aria-label="Show the tools of"
          choices={[{ value: ALL, label: 'All agents and traces' }, ...choices]}
          value={scope ?? ALL}
          onChange={(path) => showTool(null, path === ALL ? null : path)}
        />
      </PageHeader>
      <div className="tools-overview">
        <div className="tool-agents">
          <Paged items={connectable} pageSize={6}>
            {(agent) => (
              <AgentCard
                key={agent.path}
                {...{ agent, rows, costs }}
                label={distinctName(agent, agents)}
              />
            )}
          </Paged>
        </div>
        {shown.length > 0 && <ToolTable rows={shown} costs={costs} findings={findings} />}
        {inScope.length === 0 && (
          <EmptyState icon={Wrench} title="No tools yet">
            {connectable.length > 0
              ? 'Connect an agent'
              : 'Give an agent a server on the Agents page'}
            , run one, or import a trace. Each tool that a server lists or a model is offered
            appears here.
          </EmptyState>
        )}
        {inScope.length > 0 && shown.length === 0 && (
          <EmptyState icon={SearchX} title="No tool matches">
            Search looks in names, servers and descriptions.
          </EmptyState>
        )}
        {!search &&
          groups.map((group) => (
            <GroupLint key={group.rows[0]?.group} {...group} titled={groups.length > 1} />
          ))}
      </div>
    </div>
  );
}
