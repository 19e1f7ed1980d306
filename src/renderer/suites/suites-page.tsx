import { CircleAlert, ListChecks, Plus, RotateCw } from 'lucide-react';
import { useEffect, useState } from 'react';
import { useExperimentList } from '../experiments/use-experiment.ts';
import { useView } from '../state/view.ts';
import { Button } from '../ui/button.tsx';
import { EmptyState, Pending } from '../ui/display.tsx';
import { NewSuiteDialog } from './new-suite.tsx';
import { SuiteMenu } from './suite-menu.tsx';
import { useSuite, useSuites } from './suite-queries.ts';
import { SuiteView } from './suite-view.tsx';
import './suites.css';

function NoSuites() {
  const [isCreating, setCreating] = useState(false);
  return (
    <EmptyState icon={ListChecks} title="No suites yet">
      <p>
        A suite checks which tool the model chooses, here and in CI. Keep a step of a trace as a
        test, or type or import cases.
      </p>
      <div className="agent-empty-actions row">
        <Button variant="primary" icon={Plus} onClick={() => setCreating(true)}>
          New suite
        </Button>
      </div>
      {isCreating && <NewSuiteDialog onClose={() => setCreating(false)} />}
    </EmptyState>
  );
}

function SuiteAt({ path }: { path: string }) {
  const { data: open, error, refetch } = useSuite(path);
  const runs = useExperimentList({ kind: 'suite', suitePath: path });
  const retry = (
    <Button icon={RotateCw} onClick={() => void refetch()}>
      Read it again
    </Button>
  );
  // A file that breaks while it is open must not take an open dialog's typing with it.
  if (open && runs.data) return <SuiteView open={open} runs={runs.data} problem={error} />;
  if (!error) return <Pending error={runs.error} />;
  return (
    <EmptyState icon={CircleAlert} title="This suite cannot be read">
      <p>{error.message}</p>
      <div className="agent-empty-actions row">
        {retry}
        <SuiteMenu path={path} />
      </div>
    </EmptyState>
  );
}

export function SuitesPage() {
  const { data: suites, error } = useSuites();
  const named = useView((view) => view.suite);
  const path = named ?? suites?.[0]?.path;
  useEffect(() => {
    if (named === null && path !== undefined) useView.setState({ suite: path });
  }, [named, path]);

  if (path !== undefined) return <SuiteAt key={path} path={path} />;
  if (suites) return <NoSuites />;
  return <Pending error={error} />;
}
