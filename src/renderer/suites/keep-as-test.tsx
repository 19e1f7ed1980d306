import { Check, ListPlus } from 'lucide-react';
import { useState } from 'react';
import type { SuiteEntry } from '../../shared/api/suite-calls.ts';
import type { FrozenCall } from '../../shared/experiment/plan.ts';
import { findToolKey, keyOf, NO_CALL } from '../../shared/experiment/tool-keys.ts';
import { distinctName } from '../../shared/namesakes.ts';
import { clip, plural } from '../../shared/text.ts';
import { textOf } from '../../shared/trace/message.ts';
import { call } from '../data/client.ts';
import { useAction } from '../data/use-action.ts';
import { choiceLabel } from '../trials/choice.tsx';
import { Button } from '../ui/button.tsx';
import { Field, Select } from '../ui/fields.tsx';
import { FormDialog } from '../ui/form-dialog.tsx';
import { showDone } from '../ui/toast.tsx';
import { useExpectation } from './expectation.tsx';
import { useNewSuite } from './new-suite.tsx';
import { changeSuites, openSuite } from './suite-queries.ts';
import './suites.css';

const NEW_SUITE = '';

export interface KeepAsTestProps {
  traceId: string;
  /** A model call. */
  step: string;
  /** The tool to offer as the expected one, by its `editKey`; null for no call. */
  expect?: string | null;
}

function Context({ frozen: { context, recordedChoice } }: { frozen: FrozenCall }) {
  const asked = context.history.findLast(({ kind }) => kind === 'user');
  const others = context.history.length - 1;
  const facts = [
    others > 0 && `With ${plural(others, 'other turn')} of context.`,
    recordedChoice === NO_CALL && 'The model called no tool.',
    recordedChoice &&
      recordedChoice !== NO_CALL &&
      `The model chose ${choiceLabel(recordedChoice)}.`,
  ];
  return (
    <div className="well kept-context">
      <p>{clip(textOf(asked?.message.parts ?? []), 240)}</p>
      <p className="faint">{facts.filter(Boolean).join(' ')}</p>
    </div>
  );
}

interface KeepDialogProps {
  frozen: FrozenCall;
  suites: readonly SuiteEntry[];
  expect: string | null | undefined;
  onKept: (path: string) => void;
  onClose: () => void;
}

function KeepDialog({ frozen, suites, expect, onKept, onClose }: KeepDialogProps) {
  const { traceId, step, tools, arm, agentPath } = frozen;
  const expectation = useExpectation(
    { expect: expect && (findToolKey(expect, tools, [arm.edits]) ?? expect) },
    tools.map((tool) => keyOf(tool, tools)),
  );
  const newSuite = useNewSuite(agentPath);
  const readable = suites.filter(({ problem }) => problem === null);
  const [path, setPath] = useState(
    readable.find((entry) => entry.agentPath === agentPath)?.path ?? NEW_SUITE,
  );
  const target = readable.find((entry) => entry.path === path);
  const choices = [
    ...readable.map((entry) => ({
      value: entry.path,
      label: `${distinctName(entry, readable)} (${plural(entry.cases, 'case')})`,
    })),
    { value: NEW_SUITE, label: 'A new suite…' },
  ];

  async function keep() {
    const suite = target ? target.path : newSuite.read();
    const kept = await changeSuites(
      call('suites.keep', { traceId, step, suite, ...expectation.read() }),
    );
    showDone(kept.added > 0 ? 'Kept as a test.' : 'The suite already has this case.');
    onKept(kept.path);
  }

  return (
    <FormDialog
      title="Keep as a test"
      description="The conversation is kept. The tools and the system prompt stay the agent's, so later edits are tested."
      verb="Keep"
      disabled={!expectation.isChosen}
      onSubmit={keep}
      onClose={onClose}
    >
      <Context frozen={frozen} />
      {expectation.fields}
      <Field
        label="Suite"
        hint={
          target &&
          target.agentPath !== agentPath &&
          `It tests ${target.agentPath}, not this trace's agent.`
        }
      >
        {(control) => <Select {...control} choices={choices} value={path} onChange={setPath} />}
      </Field>
      {!target && newSuite.fields}
    </FormDialog>
  );
}

export function KeepAsTestButton({ traceId, step, expect }: KeepAsTestProps) {
  const [keptIn, setKeptIn] = useState<string | null>(null);
  const prepare = useAction(() =>
    Promise.all([call('experiments.freeze', { traceId, step }), call('suites.list', {})]),
  );
  if (keptIn !== null) {
    return (
      <Button icon={Check} onClick={() => openSuite(keptIn)}>
        Open the test
      </Button>
    );
  }
  return (
    <>
      <Button
        icon={ListPlus}
        title="Makes this decision a case in a suite, for CI."
        onClick={() => prepare.mutate()}
      >
        Keep as a test
      </Button>
      {prepare.data && (
        <KeepDialog
          frozen={prepare.data[0]}
          suites={prepare.data[1]}
          expect={expect}
          onKept={setKeptIn}
          onClose={prepare.reset}
        />
      )}
    </>
  );
}
