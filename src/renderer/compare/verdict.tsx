import { ArrowRight, Equal, GitFork, LoaderCircle } from 'lucide-react';
import {
  toolNamesOf,
  type Choice,
  type ChoicePair,
  type Difference,
  type TurnPair,
} from '../../shared/compare/align-runs.ts';
import { clip } from '../../shared/text.ts';
import { SIDES, type Sides } from './use-run.ts';

const HEADLINES: Record<Difference, string> = {
  tools: 'The tool choice changed',
  arguments: 'The same tools, with different arguments',
  results: 'The same calls, with different results',
  answer: 'The same calls, with a different answer',
  none: 'The same decisions in both runs',
  pending: 'No difference so far',
};

function Chosen({ choice }: { choice: Choice | undefined }) {
  const names = choice ? [...new Set(toolNamesOf(choice))] : [];
  if (names.length === 0) return <span className="muted">no call</span>;
  return <code>{clip(names.join(', '), 80)}</code>;
}

interface VerdictProps extends Sides {
  turns: readonly TurnPair[];
  parting: ChoicePair | undefined;
  live: boolean;
}

/** Why the runs part, where that was no choice of the model's. */
function mishapOf(pair: ChoicePair, sides: Sides): string | undefined {
  for (const side of SIDES) {
    const choice = pair[side];
    if (!choice && sides[side].trace.status !== 'ok') return 'One run stopped early';
    if (choice?.decision === null) return 'One run got no reply from the model';
    if (choice?.decision.kind === 'error') return 'One run got a reply that could not be used';
  }
  return undefined;
}

function headlineOf({ turns, parting, live, ...sides }: VerdictProps): string {
  if (parting) return mishapOf(parting, sides) ?? HEADLINES[parting.difference];
  const pairs = turns.flatMap((turn) => turn.pairs);
  if (live || pairs.some(({ difference }) => difference === 'pending')) return HEADLINES.pending;
  return pairs.some(({ after }) => after?.decision) ? HEADLINES.none : 'Neither run got a reply';
}

/** A difference is not a success or a failure: only the user knows which tool was right. */
export function Verdict(props: VerdictProps) {
  const { parting, live } = props;
  const headline = headlineOf(props);
  const settled = parting ? <GitFork aria-hidden /> : <Equal aria-hidden />;
  return (
    <output className="compare-verdict" data-tone={parting ? 'accent' : 'neutral'}>
      {live && !parting ? <LoaderCircle className="spinning" aria-hidden /> : settled}
      <strong className="spacer">{headline}</strong>
      {headline === HEADLINES.tools && (
        <span className="row">
          <Chosen choice={parting?.before} />
          <ArrowRight aria-label="to" />
          <Chosen choice={parting?.after} />
        </span>
      )}
    </output>
  );
}
