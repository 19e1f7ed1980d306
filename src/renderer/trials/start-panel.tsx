import { Play, TriangleAlert } from 'lucide-react';
import { useDeferredValue, useMemo, useRef } from 'react';
import { planCaveats } from '../../shared/experiment/caveats.ts';
import {
  DEFAULT_CONCURRENCY,
  DEFAULT_TRIAL_SAMPLES,
  type Plan,
} from '../../shared/experiment/plan.ts';
import { plural } from '../../shared/text.ts';
import type { Note } from '../../shared/trace/decision.ts';
import { useCommands } from '../commands/use-commands.ts';
import { TextButton } from '../content/fold.tsx';
import { call } from '../data/client.ts';
import { useAction } from '../data/use-action.ts';
import { Caveats } from '../experiments/caveats.tsx';
import { RunCost } from '../experiments/run-cost.tsx';
import { navigate } from '../state/view.ts';
import { Button } from '../ui/button.tsx';
import { Badge } from '../ui/display.tsx';
import { Checkbox, FieldError } from '../ui/fields.tsx';
import { NumberField } from '../ui/number-field.tsx';
import { fixOf, type Problems } from './draft-plan.ts';
import { ownTemperature } from './draft.ts';
import type { DraftProps } from './use-draft.ts';

const INEXACT: Note = {
  code: 'inexact',
  severity: 'warning',
  message:
    "The baseline's request is rebuilt from the trace, and differs from the recorded one. The arms can still be compared with each other.",
};

interface StartPanelProps extends DraftProps {
  plan: Plan;
  problems: Problems;
  showErrors: boolean;
  onRefused: () => void;
}

function Sampling({ draft, change, plan, problems }: StartPanelProps) {
  const temperatures = new Set(plan.arms.map(({ model }) => ownTemperature(model)));
  return (
    <>
      <div className="trial-numbers">
        <NumberField
          label="Samples per arm"
          error={problems.samples}
          fallback={DEFAULT_TRIAL_SAMPLES}
          value={draft.samples}
          onChange={(samples) => change({ samples })}
        />
        <NumberField
          label="Requests at once"
          error={problems.concurrency}
          fallback={DEFAULT_CONCURRENCY}
          value={draft.concurrency}
          onChange={(concurrency) => change({ concurrency })}
        />
      </div>
      <NumberField
        label="Temperature"
        hint="For every arm. Empty leaves each its own."
        error={problems.temperature}
        fallback={[...temperatures].map((each) => each ?? "The server's default").join(', ')}
        value={draft.temperature}
        onChange={(temperature) => change({ temperature })}
      />
      <Checkbox
        label="Shuffle the tool order"
        hint="Models favour some places in the list."
        checked={draft.shuffle}
        onChange={(shuffle) => change({ shuffle })}
      />
      {draft.leftOut.length > 0 && (
        <p className="field-hint">
          No arm sends <code>{draft.leftOut.join(', ')}</code>.{' '}
          <TextButton onClick={() => change({ leftOut: [] })}>Undo</TextButton>
        </p>
      )}
    </>
  );
}

export function StartPanel(props: StartPanelProps) {
  const { frozen, draft, change, plan, problems, showErrors, onRefused } = props;
  const start = useAction(async () => {
    const { id } = await call('experiments.start', plan);
    navigate({ page: 'trials', experiment: id });
  });
  const settled = useDeferredValue(plan);
  const caveats = useMemo(() => planCaveats(settled), [settled]);
  const notes = [
    ...(frozen.isExact ? [] : [INEXACT]),
    ...caveats.filter(({ code }) => !(problems.samples && ['too-few', 'greedy'].includes(code))),
  ];
  const warnings = notes.filter(({ severity }) => severity !== 'info').length;
  const settings = useRef<HTMLDivElement>(null);
  const obstacle = problems.consent ?? problems.expect ?? problems.models;
  const submit = () => (Object.keys(problems).length > 0 ? onRefused() : start.mutate());
  useCommands({ 'trial.start': !start.isPending && submit });

  function fixFor(note: Note) {
    const fix = fixOf(note, plan, draft);
    return fix && <Button onClick={() => change(fix.change)}>{fix.label}</Button>;
  }
  return (
    <form
      className="trial-start"
      aria-label="Sampling"
      onSubmit={(event) => {
        event.preventDefault();
        submit();
      }}
    >
      <div ref={settings} className="trial-start-settings stack">
        <h2>Sampling</h2>
        <Sampling {...props} />
        <Caveats notes={notes} fixFor={fixFor} />
      </div>
      <footer className="stack">
        {showErrors && obstacle && <FieldError>{obstacle}</FieldError>}
        {!problems.samples && <RunCost plan={plan} />}
        {warnings > 0 && (
          <button
            type="button"
            className="trial-warnings"
            onClick={() => settings.current?.scrollIntoView()}
          >
            <Badge tone="warning" icon={TriangleAlert}>
              {plural(warnings, 'warning')}
            </Badge>
          </button>
        )}
        <Button type="submit" variant="primary" icon={Play} busy={start.isPending}>
          Start the trial
        </Button>
      </footer>
    </form>
  );
}
