import { Play, Terminal } from 'lucide-react';
import { useMemo, useState } from 'react';
import { modelLabel, type Edits } from '../../shared/agent/agent.ts';
import type { OpenSuite } from '../../shared/api/suite-calls.ts';
import type { Experiment } from '../../shared/experiment/record.ts';
import { suitePlan } from '../../shared/suite/suite-plan.ts';
import { SUITE_DEFAULTS } from '../../shared/suite/suite.ts';
import { plural } from '../../shared/text.ts';
import { joinCommand } from '../agents/command-line.ts';
import { call } from '../data/client.ts';
import { queryClient } from '../data/core-source.ts';
import { useAction } from '../data/use-action.ts';
import { RunCost } from '../experiments/run-cost.tsx';
import { useDocumentTitle } from '../shell/use-document-title.ts';
import { useView } from '../state/view.ts';
import { Button, CopyButton } from '../ui/button.tsx';
import { Callout, EmptyState, Loading } from '../ui/display.tsx';
import { PageHeader } from '../ui/page-header.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { CaseTable } from './case-table.tsx';
import { EditTab } from './edit-tab.tsx';
import { RunHistory } from './run-history.tsx';
import { RunResults } from './run-results.tsx';
import { SuiteMenu } from './suite-menu.tsx';
import { openSuite } from './suite-queries.ts';
import { useReadySuite } from './use-ready-suite.tsx';

type Tab = 'cases' | 'edit' | 'results' | 'runs';

function CiCommand({ path }: { path: string }) {
  const reports = ['--junit', 'junit.xml', '--markdown', 'summary.md'];
  const command = joinCommand(['loopscope', 'test', path, ...reports]);
  return (
    <footer className="suite-command row">
      <Terminal aria-hidden />
      <span>In CI</span>
      <code className="truncate spacer" title={command}>
        {command}
      </code>
      <CopyButton text={command} label="Copy the command" />
    </footer>
  );
}

function SuiteFacts({ open: { agent, agentPath, suite } }: { open: OpenSuite }) {
  const { samples = SUITE_DEFAULTS.samples, minPassRate = SUITE_DEFAULTS.minPassRate } = suite;
  const facts = [
    agent?.name ?? suite.agent,
    agent && modelLabel(agent.model),
    `${plural(samples, 'sample')} a case`,
    `passes at ${Number((minPassRate * 100).toFixed(2))}%`,
  ];
  return (
    <span className="truncate" title={agentPath}>
      {facts.filter(Boolean).join(' · ')}
    </span>
  );
}

interface SuiteViewProps {
  open: OpenSuite;
  /** Newest first. */
  runs: Experiment[];
  /** Why the file cannot be read any more. */
  problem: Error | null;
}

export function SuiteView({ open, runs, problem }: SuiteViewProps) {
  const { path, suite } = open;
  useDocumentTitle(open.name);
  const shownRun = useView((view) => view.experiment) ?? runs[0]?.id;
  const [tab, setTab] = useState<Tab>(shownRun ? 'results' : 'cases');
  const { ready, agentTools, obstacle } = useReadySuite(open);
  const runnable = suite.cases.length > 0 ? ready : undefined;
  const plan = useMemo(() => runnable && suitePlan(runnable), [runnable]);

  function showRun(id: string | null) {
    openSuite(path, id);
    setTab('results');
  }
  const start = useAction(async (edits: Edits | null) => {
    if (!edits) setTab('results');
    showRun((await call('suites.run', { path, edits: edits ?? undefined })).id);
    void queryClient.invalidateQueries({ queryKey: ['experiments'] });
  });

  const isStarting = tab === 'results' && start.isPending;

  function editTab() {
    if (runnable)
      return <EditTab ready={runnable} isStarting={start.isPending} onRun={start.mutate} />;
    if (!ready && !obstacle) return <Loading />;
    return (
      <EmptyState icon={Play} title="Nothing to test an edit on">
        This needs at least one case, and the agent's tools.
      </EmptyState>
    );
  }

  return (
    <div className="suite-view">
      <PageHeader title={open.name} details={<SuiteFacts open={open} />}>
        {plan && tab !== 'edit' && <RunCost plan={plan} />}
        <Button
          variant={tab === 'edit' ? 'default' : 'primary'}
          icon={Play}
          disabled={!plan}
          busy={start.isPending || (!ready && !obstacle)}
          onClick={() => start.mutate(null)}
        >
          Run
        </Button>
        <SuiteMenu path={path} open={open} />
      </PageHeader>
      {(problem || obstacle) && (
        <div className="suite-obstacle">
          {problem ? <Callout tone="failure">{problem.message}</Callout> : obstacle}
        </div>
      )}
      <Tabs
        label="Suite"
        value={tab}
        onChange={setTab}
        choices={[
          { value: 'cases', label: 'Cases', count: suite.cases.length },
          { value: 'edit', label: 'Test an edit' },
          { value: 'results', label: 'Results' },
          { value: 'runs', label: 'Runs', count: runs.length },
        ]}
      >
        {tab === 'cases' && <CaseTable open={open} ready={ready} agentTools={agentTools} />}
        {tab === 'edit' && editTab()}
        {isStarting && <EmptyState icon={Play} title="Starting the run…" />}
        {tab === 'results' && shownRun && !isStarting && (
          <RunResults key={shownRun} id={shownRun} open={open} ready={ready} />
        )}
        {tab === 'runs' && shownRun && <RunHistory runs={runs} shown={shownRun} onOpen={showRun} />}
        {(tab === 'results' || tab === 'runs') && !shownRun && !isStarting && (
          <EmptyState icon={Play} title="Not run yet">
            A run asks the model for its next decision in each case. No tool runs.
          </EmptyState>
        )}
      </Tabs>
      <CiCommand path={path} />
    </div>
  );
}
