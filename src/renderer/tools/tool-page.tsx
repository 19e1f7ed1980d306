import { FlaskConical } from 'lucide-react';
import { useMemo, useState } from 'react';
import { formatPercent } from '../../shared/experiment/wording.ts';
import { formatBytes, plural } from '../../shared/text.ts';
import { distinctName } from '../../shared/namesakes.ts';
import type { UsableAgent } from '../agents/agent-queries.ts';
import { ToolBadges } from '../content/tool-badges.tsx';
import { useRemembered } from '../inspector/preferences.ts';
import { useDocumentTitle } from '../shell/use-document-title.ts';
import { Boundary } from '../ui/boundary.tsx';
import { Button } from '../ui/button.tsx';
import { Badge } from '../ui/display.tsx';
import { Measures } from '../ui/facts.tsx';
import { Select } from '../ui/fields.tsx';
import { KindIcon } from '../ui/step-icons.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { CallTab } from './call-tab.tsx';
import { CallsTab } from './calls-tab.tsx';
import { ConnectButtons, useConnections } from './connection.tsx';
import { DefinitionTab } from './definition-tab.tsx';
import { EditTab } from './edit-tab.tsx';
import { serverLabel } from './figures.ts';
import { HistoryTab } from './history-tab.tsx';
import { Notices } from './notices.tsx';
import { ToolMarks } from './tool-marks.tsx';
import { errorRate, isOffered, type ToolRow } from './tool-rows.ts';
import { TrialDialog } from './trial-dialog.tsx';
import { showTool, useTokenCosts } from './use-tools.ts';
import './tool-page.css';

interface ToolPageProps {
  row: ToolRow;
  rows: readonly ToolRow[];
  agents: readonly UsableAgent[];
}

function Source({ row, agents }: Omit<ToolPageProps, 'rows'>) {
  const { agent, server, states } = row;
  const isConnected = useConnections(agent).some((each) => each.server === server && !each.problem);
  const holders = agents.filter(({ path }) => states.some(({ agentPath }) => agentPath === path));
  if (!agent) return <span className="faint">Seen in traces</span>;
  return (
    <>
      {holders.length > 1 ? (
        <Select
          aria-label="Agent"
          choices={holders.map((each) => ({ value: each.path, label: distinctName(each, agents) }))}
          value={agent.path}
          onChange={(path) => showTool(row, path)}
        />
      ) : (
        <span className="muted truncate">{agent.name}</span>
      )}
      {isConnected && <Badge tone="success">Connected</Badge>}
      <ConnectButtons agent={agent} />
    </>
  );
}

function Figures({ row, tokens }: { row: ToolRow; tokens: number | undefined }) {
  const { calls, errors, answered, medianResultBytes } = row;
  const rate = errorRate(row);
  return (
    <Measures
      measures={[
        ['In each request', tokens === undefined ? null : plural(tokens, 'token')],
        ['Calls', calls.toLocaleString('en-US')],
        ['Error rate', rate === null ? null : `${formatPercent(rate)} (${errors} of ${answered})`],
        ['Typical result', medianResultBytes === null ? null : formatBytes(medianResultBytes)],
      ]}
    />
  );
}

export function ToolPage({ row, rows, agents }: ToolPageProps) {
  useDocumentTitle(row.name);
  const [isTrying, setTrying] = useState(false);
  const group = useMemo(() => rows.filter((each) => each.group === row.group), [rows, row.group]);
  const neighbours = useMemo(
    () =>
      group.filter((each) => each.key !== row.key && isOffered(each)).map(({ edited }) => edited),
    [group, row.key],
  );
  const tokens = useTokenCosts(group).get(row.key);
  const tabs = useRemembered('tool-page', [
    { value: 'edit', label: 'Edit' },
    { value: 'call', label: 'Call by hand' },
    { value: 'history', label: 'History', count: row.versions },
    { value: 'calls', label: 'Calls', count: row.calls },
    { value: 'definition', label: 'Definition' },
  ]);
  const trial = (
    <Button variant="quiet" icon={FlaskConical} onClick={() => setTrying(true)}>
      Try an edit
    </Button>
  );
  return (
    <div className="tools-page tool-page">
      <header>
        <div className="tool-page-title row">
          <KindIcon kind="tool" />
          <div className="spacer">
            <div className="row">
              <h1 className="truncate">{row.name}</h1>
              <ToolMarks row={row} />
            </div>
            <div className="row">
              <span className="muted truncate">{serverLabel(row.server)}</span>
              <ToolBadges definition={row.definition} />
            </div>
          </div>
          <Source row={row} agents={agents} />
        </div>
        <Figures row={row} tokens={tokens} />
        <Notices row={row} />
      </header>
      <Tabs label="Tool" {...tabs} actions={trial}>
        <Boundary>
          {tabs.value === 'edit' && <EditTab row={row} neighbours={neighbours} />}
          {tabs.value === 'call' && <CallTab row={row} />}
          {tabs.value === 'history' && <HistoryTab row={row} />}
          {tabs.value === 'calls' && <CallsTab row={row} />}
          {tabs.value === 'definition' && (
            <DefinitionTab definition={row.definition} agentPath={row.agent?.path} />
          )}
        </Boundary>
      </Tabs>
      {isTrying && <TrialDialog row={row} onClose={() => setTrying(false)} />}
    </div>
  );
}
