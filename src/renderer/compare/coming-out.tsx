import { ArrowUp } from 'lucide-react';
import type { ChoicePair, Difference, TurnPair } from '../../shared/compare/align-runs.ts';
import { clip, formatDuration, formatTokens, plural } from '../../shared/text.ts';
import { isLive } from '../../shared/trace/summary.ts';
import { Paged } from '../content/fold.tsx';
import { call } from '../data/client.ts';
import { useAction } from '../data/use-action.ts';
import { useView } from '../state/view.ts';
import { Button } from '../ui/button.tsx';
import { Badge, Section } from '../ui/display.tsx';
import { KindIcon, StatusIcon } from '../ui/step-icons.tsx';
import { ChoiceCell } from './choice-cell.tsx';
import { SIDES, type Run, type Sides } from './use-run.ts';

const PROMPT_LENGTH = 200;
const SIDE_NAMES = { before: 'Before', after: 'After' };
const MARKS: Record<Difference, { sign: string; label: string }> = {
  tools: { sign: '≠', label: 'A different choice' },
  arguments: { sign: '≠', label: 'Different arguments' },
  results: { sign: '≈', label: 'The same calls, with different results' },
  answer: { sign: '≠', label: 'A different answer' },
  none: { sign: '=', label: 'The same decision' },
  pending: { sign: '', label: 'Not compared' },
};

function Heading({ name, run: { trace } }: { name: string; run: Run }) {
  const isHere = useView((view) => view.trace === trace.id);
  const figures = [
    plural(trace.toolCalls, 'tool call'),
    trace.startedAt !== null && formatDuration(trace.durationMs),
    trace.tokens !== null && formatTokens(trace.tokens, trace.tokensEstimated),
  ];
  return (
    <div className="compare-heading">
      <div className="row">
        <strong>{name}</strong>
        {trace.status !== 'ok' && <StatusIcon status={trace.status} />}
        {isHere && <Badge>this trace</Badge>}
      </div>
      <span className="faint numeric">{figures.filter(Boolean).join(' · ')}</span>
    </div>
  );
}

function PairRow({ pair, sides }: { pair: ChoicePair; sides: Sides }) {
  const { sign, label } = MARKS[pair.difference];
  const [before, after] = SIDES.map((side) => {
    const choice = pair[side];
    return (
      <div key={side} className="stack" data-side={side}>
        <span className="compare-side faint">{SIDE_NAMES[side]}</span>
        {choice && <ChoiceCell run={sides[side]} choice={choice} />}
        {!choice && pair.difference !== 'pending' && (
          <p className="compare-gap absent">No such call</p>
        )}
      </div>
    );
  });
  return (
    <li className="compare-row" data-difference={pair.difference}>
      {before}
      <span className="compare-mark" title={label}>
        <span aria-hidden>{sign}</span>
        <span className="visually-hidden">{label}</span>
      </span>
      {after}
    </li>
  );
}

/** Running again sends only the first message, since the next may no longer fit the answer. */
function SendToo({ run: { trace }, prompt }: { run: Run; prompt: string }) {
  const send = useAction(() => call('runs.followUp', { id: trace.id, prompt }));
  if (trace.agentPath === null || isLive(trace)) return null;
  return (
    <Button icon={ArrowUp} disabled={send.isPending} onClick={() => send.mutate()}>
      Send this message too
    </Button>
  );
}

function TurnRows({ turn, index, sides }: { turn: TurnPair; index: number; sides: Sides }) {
  const prompt = turn.after?.prompt ?? turn.before?.prompt;
  const isNext = index === sides.after.turns.length;
  return (
    <>
      {prompt && (
        <li className="compare-message row">
          <KindIcon kind="user" />
          <span className="spacer">{clip(prompt, PROMPT_LENGTH)}</span>
          {isNext && <SendToo run={sides.after} prompt={prompt} />}
        </li>
      )}
      <Paged items={turn.pairs}>
        {(pair, place) => <PairRow key={place} pair={pair} sides={sides} />}
      </Paged>
    </>
  );
}

export function ComingOut({ turns, ...sides }: Sides & { turns: readonly TurnPair[] }) {
  return (
    <Section title="Coming out">
      <div className="compare-row">
        <Heading name={SIDE_NAMES.before} run={sides.before} />
        <span />
        <Heading name={SIDE_NAMES.after} run={sides.after} />
      </div>
      <ol className="compare-rows stack">
        <Paged items={turns} pageSize={20}>
          {(turn, index) => <TurnRows key={index} turn={turn} index={index} sides={sides} />}
        </Paged>
      </ol>
    </Section>
  );
}
