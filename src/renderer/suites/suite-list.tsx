import { CircleAlert, FilePlus2, ListChecks, Plus } from 'lucide-react';
import { useState } from 'react';
import type { SuiteEntry } from '../../shared/api/suite-calls.ts';
import { distinctName } from '../../shared/namesakes.ts';
import { plural } from '../../shared/text.ts';
import { call } from '../data/client.ts';
import { useExperimentList } from '../experiments/use-experiment.ts';
import { useView } from '../state/view.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { Pending } from '../ui/display.tsx';
import { PathDialog } from '../ui/path-dialog.tsx';
import { SidebarRow } from '../ui/sidebar-row.tsx';
import { NewSuiteDialog } from './new-suite.tsx';
import { runScore } from './run-history.tsx';
import { changeSuites, openSuite, useSuites } from './suite-queries.ts';

interface SuiteRowProps {
  entry: SuiteEntry;
  name: string;
  score: string | undefined;
}

function SuiteRow({ entry, name, score }: SuiteRowProps) {
  const { path, cases, problem } = entry;
  const isOpen = useView((view) => view.suite === path);
  const details = [plural(cases, 'case'), score].filter(Boolean).join(' · ');
  return (
    <li>
      <SidebarRow
        icon={
          problem === null ? (
            <ListChecks aria-hidden />
          ) : (
            <CircleAlert className="field-error" aria-hidden />
          )
        }
        title={name}
        hint={path}
        details={problem === null ? details : 'Cannot be read'}
        isOpen={isOpen}
        onOpen={() => openSuite(path)}
      />
    </li>
  );
}

export function SuiteList() {
  const { data: suites, error } = useSuites();
  const runs = useExperimentList({ kind: 'suite' }).data;
  const [dialog, setDialog] = useState<'new' | 'add' | null>(null);
  const close = () => setDialog(null);
  return (
    <>
      <div className="agent-list-actions row">
        <Button icon={Plus} onClick={() => setDialog('new')}>
          New suite
        </Button>
        <IconButton
          variant="default"
          icon={FilePlus2}
          label="Add a suite file"
          onClick={() => setDialog('add')}
        />
      </div>
      <div className="sidebar-list">
        {!suites && <Pending error={error} />}
        <ul aria-label="Suites">
          {suites?.map((entry) => {
            const latest = runs?.find(({ subject }) => subject.suitePath === entry.path);
            return (
              <SuiteRow
                key={entry.path}
                entry={entry}
                name={distinctName(entry, suites)}
                score={latest && runScore(latest)}
              />
            );
          })}
        </ul>
      </div>
      {dialog === 'new' && <NewSuiteDialog onClose={close} />}
      {dialog === 'add' && (
        <PathDialog
          title="Add a suite file"
          description="The file stays where it is, and your changes are written to it."
          example="~/project/tools.suite.json"
          onAdd={async (path) => openSuite((await changeSuites(call('suites.add', { path }))).path)}
          onClose={close}
        />
      )}
    </>
  );
}
