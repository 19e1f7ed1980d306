import { useMemo, useState, type SubmitEvent } from 'react';
import { TOKEN_COUNT_NOTE } from '../../shared/agent/token-count.ts';
import type { CallInput } from '../../shared/api/contract.ts';
import { messageOf } from '../../shared/errors.ts';
import type { Plan } from '../../shared/experiment/plan.ts';
import { mostInputTokens, taskCaveats } from '../../shared/suggestion/forecast.ts';
import {
  DEFAULT_ROUNDS,
  DEFAULT_SPLIT_SEED,
  MAX_ROUNDS,
  searchSettingsSchema,
} from '../../shared/suggestion/suggestion.ts';
import {
  baselineOf,
  mostRequests,
  shownTools,
  taskOf,
  whyCannotWrite,
  type Task,
} from '../../shared/suggestion/task.ts';
import { formatTokens, plural } from '../../shared/text.ts';
import { useTokenCounter } from '../data/use-token-counter.ts';
import { Caveats } from '../experiments/caveats.tsx';
import { Callout, Section } from '../ui/display.tsx';
import { Field, Select } from '../ui/fields.tsx';
import { NumberField } from '../ui/number-field.tsx';
import { usableWriter, WriterFields, type WriterChoice } from './writer-fields.tsx';

/** What the user has chosen. The rest has a default. */
export interface Draft {
  tool?: string;
  rounds?: number;
  seed?: number;
  writer?: WriterChoice;
}

export type StartRequest = Omit<CallInput<'suggestions.start'>, 'suitePath'>;

/** Those that most cases expect come first. */
function toolChoices(plan: Plan) {
  return shownTools(plan)
    .map((tool) => ({ tool, count: plan.cases.filter(({ expect }) => expect === tool.key).length }))
    .toSorted((a, b) => b.count - a.count)
    .map(({ tool, count }) => ({
      value: tool.key,
      label: `${tool.key} (${plural(count, 'case')})`,
      description: tool.description,
    }));
}

function draftTask(plan: Plan, draft: Omit<Draft, 'writer'>) {
  const settings = searchSettingsSchema.safeParse(draft);
  const invalid = settings.error?.issues.map(({ path }) => path[0]) ?? [];
  try {
    return { task: settings.data && taskOf(plan, settings.data), invalid };
  } catch (error) {
    return { problem: messageOf(error), invalid };
  }
}

function Forecast({ task }: { task: Task }) {
  const countTokens = useTokenCounter();
  const tokens = useMemo(
    () => countTokens && mostInputTokens(task, countTokens),
    [task, countTokens],
  );
  const caveats = useMemo(() => taskCaveats(task), [task]);
  const parts = [
    {
      cases: task.search,
      name: 'search case',
      use: 'The writer sees them; rewrites are picked on them.',
    },
    {
      cases: task.heldOut,
      name: 'held-out case',
      use: 'Asked only at the end, to measure the gain.',
    },
  ];
  return (
    <Section title="Cases and cost">
      <ul className="suggest-split">
        {parts
          .filter(({ cases }) => cases.length > 0)
          .map(({ cases, name, use }) => (
            <li key={name} style={{ flexGrow: cases.length }}>
              <b className="numeric">{plural(cases.length, name)}</b>
              <span className="muted">{use}</span>
            </li>
          ))}
      </ul>
      <p className="run-cost numeric">
        At most <b>{plural(mostRequests(task), 'request')}</b>
        {tokens !== undefined && (
          <span title={`${TOKEN_COUNT_NOTE} Replies and the writer's prompts are not counted.`}>
            {' · '}
            <b>{formatTokens(tokens, true)}</b> in
          </span>
        )}
        {' · no tool runs'}
      </p>
      <Caveats notes={caveats} />
    </Section>
  );
}

interface SearchFormProps {
  id: string;
  plan: Plan;
  draft: Draft;
  onChange: (draft: Draft) => void;
  onStart: (request: StartRequest) => void;
}

export function SearchForm({ id, plan, draft, onChange, onStart }: SearchFormProps) {
  const [showErrors, setShowErrors] = useState(false);
  const choices = useMemo(() => toolChoices(plan), [plan]);
  const chosen = choices.find(({ value }) => value === draft.tool) ?? choices[0];
  const tool = chosen?.value;
  const { rounds, seed } = draft;
  const { task, problem, invalid } = useMemo(
    () => draftTask(plan, { tool, rounds, seed }),
    [plan, tool, rounds, seed],
  );
  const own = baselineOf(plan);
  const writerChoice = draft.writer ?? { source: whyCannotWrite(own.model) ? 'agent' : 'own' };

  function submit(event: SubmitEvent) {
    event.preventDefault();
    setShowErrors(true);
    const writer = usableWriter(writerChoice, own);
    if (task && writer) onStart({ tool: task.target.key, rounds, seed, writer });
  }

  if (!chosen) return <Callout tone="warning">No case of this suite offers a tool.</Callout>;
  return (
    <form id={id} className="suggest stack" aria-label="Search settings" onSubmit={submit}>
      <div className="suggest-settings">
        <Field label="Tool">
          {(control) => (
            <Select
              {...control}
              choices={choices}
              value={chosen.value}
              onChange={(picked) => onChange({ ...draft, tool: picked })}
            />
          )}
        </Field>
        <NumberField
          label="Rounds"
          hint="One rewrite in each."
          error={
            invalid.includes('rounds') ? `Give a whole number from 1 to ${MAX_ROUNDS}.` : undefined
          }
          fallback={DEFAULT_ROUNDS}
          value={rounds}
          onChange={(typed) => onChange({ ...draft, rounds: typed })}
        />
        <NumberField
          label="Seed"
          hint="Fixes the split."
          error={invalid.includes('seed') ? 'Give a whole number of up to 9 digits.' : undefined}
          fallback={DEFAULT_SPLIT_SEED}
          value={seed}
          onChange={(typed) => onChange({ ...draft, seed: typed })}
        />
      </div>
      <Section title="Present description">
        <p className="suggest-text">{chosen.description || <i className="faint">None</i>}</p>
      </Section>
      <WriterFields
        own={own}
        value={writerChoice}
        onChange={(writer) => {
          if (writer.source !== writerChoice.source) setShowErrors(false);
          onChange({ ...draft, writer });
        }}
        showErrors={showErrors}
      />
      {task && <Forecast task={task} />}
      {problem && <Callout tone="failure">{problem}</Callout>}
    </form>
  );
}
