import { FlaskConical } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ChoicePair, TurnPair } from '../../shared/compare/align-runs.ts';
import {
  editsBetween,
  settingChanges,
  toolChanges,
  type TextChange,
  type ToolChange,
} from '../../shared/compare/input-changes.ts';
import type { Step } from '../../shared/trace/step.ts';
import { Paged } from '../content/fold.tsx';
import { useStepEvents } from '../data/trace-queries.ts';
import { WordDiff } from '../edits/word-diff.tsx';
import { Pending } from '../inspector/panel.tsx';
import { openTrial } from '../trials/open-trial.ts';
import { Button } from '../ui/button.tsx';
import { Section } from '../ui/display.tsx';
import type { Run, Sides } from './use-run.ts';

const PRESENCE = { added: 'Offered only after', removed: 'Offered only before' };

function Change({ label, children }: { label: ReactNode; children: ReactNode }) {
  return (
    <div>
      <dt>{label}</dt>
      <dd>{children}</dd>
    </div>
  );
}

function ToolRows({ name, kind, texts }: ToolChange) {
  if (kind !== 'changed') return <Change label={<code>{name}</code>}>{PRESENCE[kind]}</Change>;
  return texts.map(({ label, ...change }) => (
    <Change
      key={label}
      label={
        <>
          <code>{name}</code> {label}
        </>
      }
    >
      <WordDiff {...change} />
    </Change>
  ));
}

interface ChangesProps {
  texts: readonly TextChange[];
  tools: readonly ToolChange[];
  /** What to say when there is none. */
  otherwise: string;
  actions?: ReactNode;
}

function Changes({ texts, tools, otherwise, actions }: ChangesProps) {
  return (
    <Section title="Going in" actions={actions}>
      {texts.length + tools.length === 0 ? (
        <p className="well absent">{otherwise}</p>
      ) : (
        <dl className="well compare-changes">
          <Paged items={tools} pageSize={10}>
            {(tool, index) => <ToolRows key={index} {...tool} />}
          </Paged>
          {texts.map(({ label, ...change }) => (
            <Change key={label} label={label}>
              <WordDiff {...change} />
            </Change>
          ))}
        </dl>
      )}
    </Section>
  );
}

const startOf = ({ starts }: Run, step?: Step) =>
  step ? starts.findLast(({ seq }) => seq < step.firstSeq) : starts[0];

function textChangesOf({ before, after }: Sides, turns: readonly TurnPair[], at?: Calls) {
  const [first, second] = [startOf(before, at?.before), startOf(after, at?.after)];
  const messages = turns.flatMap((turn, index): TextChange[] => {
    const [old, now] = [turn.before?.prompt, turn.after?.prompt];
    return old && now && old !== now
      ? [{ label: `Message ${index + 1}`, before: old, after: now }]
      : [];
  });
  return [...(first && second ? settingChanges(first, second) : []), ...messages];
}

interface Calls {
  before: Step;
  after: Step;
}

function AtCalls({ before, after, at, texts }: Sides & { at: Calls; texts: TextChange[] }) {
  const old = useStepEvents(before.trace.id, at.before, ['model.context']);
  const now = useStepEvents(after.trace.id, at.after, ['model.context']);
  if (!old.data || !now.data) return <Pending error={old.error ?? now.error} />;
  const [oldTools, newTools] = [old.data[0]?.tools, now.data[0]?.tools];
  if (!oldTools || !newTools) {
    return <Changes texts={texts} tools={[]} otherwise="The tools of one run are not known." />;
  }
  const [first, second] = [startOf(before, at.before), startOf(after, at.after)];
  const edits =
    first && second && editsBetween([...newTools, ...oldTools], first.agent, second.agent);
  const [tool] = Object.keys(edits ?? {});
  const measure = tool !== undefined && (
    <Button
      icon={FlaskConical}
      title="One run each can differ by chance. A trial samples this decision many times."
      onClick={() => openTrial({ traceId: before.trace.id, step: at.before.id, edits, tool })}
    >
      Measure this edit
    </Button>
  );
  return (
    <Changes
      texts={texts}
      tools={toolChanges(oldTools, newTools)}
      otherwise="The model, prompts, messages and tools were the same."
      actions={measure}
    />
  );
}

interface GoingInProps extends Sides {
  turns: readonly TurnPair[];
  parting: ChoicePair | undefined;
  live: boolean;
}

/** Tools can change during a run, so they are compared where the runs part, or else at the end. */
export function GoingIn({ turns, parting, live, ...sides }: GoingInProps) {
  const pairs = turns.flatMap((turn) => turn.pairs);
  const isWhole = (pair: ChoicePair) => pair.before && pair.after;
  const from = parting ? pairs.indexOf(parting) : 0;
  const chosen = (parting || live) && pairs.slice(from).find(isWhole);
  const { before, after } = chosen || pairs.findLast(isWhole) || {};
  const at = before && after && { before: before.step, after: after.step };
  const texts = textChangesOf(sides, turns, at);
  if (at) return <AtCalls {...sides} at={at} texts={texts} />;
  const otherwise = live ? 'Waiting for the first model call…' : 'One run made no model call.';
  return <Changes texts={texts} tools={[]} otherwise={otherwise} />;
}
