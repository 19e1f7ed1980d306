import { ArrowUp, GitFork, UnfoldVertical } from 'lucide-react';
import { useMemo, useState } from 'react';
import { SIDES, type Difference, type Row, type Side } from '../../shared/compare/comparison.ts';
import { callWords } from '../../shared/compare/wording.ts';
import { clip, plural } from '../../shared/text.ts';
import { isLive } from '../../shared/trace/summary.ts';
import { Paged } from '../content/fold.tsx';
import { call } from '../data/client.ts';
import { useAction } from '../data/use-action.ts';
import type { PaneProps } from '../state/pane.ts';
import { useView } from '../state/view.ts';
import { Button } from '../ui/button.tsx';
import { Badge, Section } from '../ui/display.tsx';
import { KindIcon, StatusIcon } from '../ui/step-icons.tsx';
import { ByUser, ChangeList } from './change-list.tsx';
import { ChoiceCell } from './choice-cell.tsx';
import { DIVERGENCE_ID, SIDE_NAMES, type Compared } from './sides.ts';

const PROMPT_LENGTH = 200;
/** A longer stretch of equal rows folds, but for its two ends. */
const MAX_EQUAL_ROWS = 4;
/** From the first divergence on, until more are asked for. */
const ROWS_SHOWN = 30;

const MARKS: Record<Row['difference'], { sign: string; label: string }> = {
  steps: { sign: '≠', label: 'In one run only' },
  message: { sign: '≠', label: 'A different message' },
  reply: { sign: '≠', label: 'A different reply' },
  tools: { sign: '≠', label: 'A different choice' },
  arguments: { sign: '≠', label: 'Different arguments' },
  result: { sign: '≈', label: 'The same calls, with different results' },
  answer: { sign: '≠', label: 'A different answer' },
  wording: { sign: '≈', label: 'The same calls, in other words' },
  none: { sign: '=', label: 'The same' },
  pending: { sign: '', label: 'Not compared yet' },
};

/** The cards show the other kinds by themselves. */
const DETAILED: readonly Difference['kind'][] = ['arguments', 'result', 'answer', 'wording'];

function Heading({ side, run: { trace } }: { side: Side; run: PaneProps }) {
  const isHere = useView((view) => view.trace === trace.id);
  return (
    <div className="compare-heading row">
      <strong>{SIDE_NAMES[side]}</strong>
      {trace.status !== 'ok' && <StatusIcon status={trace.status} />}
      {isHere && <Badge>this trace</Badge>}
      <span className="spacer faint truncate">{trace.model}</span>
    </div>
  );
}

/** Running again sends only the first message, since the next may no longer fit the answer. */
function SendToo({ run: { trace }, prompt }: { run: PaneProps; prompt: string }) {
  const send = useAction(() => call('runs.followUp', { id: trace.id, prompt }));
  if (trace.agentPath === null || isLive(trace)) return null;
  return (
    <Button icon={ArrowUp} busy={send.isPending} onClick={() => send.mutate()}>
      Send this message too
    </Button>
  );
}

interface RowProps extends Compared {
  row: Row;
  index: number;
}

function MessageRow({ runs, diff, row, index }: RowProps) {
  const { text = '', byUser } = row.after ?? row.before ?? {};
  const lastOfAfter = diff.rows.findLastIndex(({ after }) => after);
  const next = diff.rows.findIndex(
    ({ before }, at) => at > lastOfAfter && before?.kind === 'message',
  );
  return (
    <div className="compare-message row">
      <KindIcon kind="user" />
      <span className="spacer">{clip(text, PROMPT_LENGTH)}</span>
      {byUser && <ByUser />}
      {row.difference === 'steps' && <Badge>only {row.before ? 'before' : 'after'}</Badge>}
      {index === next && text.trim() !== '' && <SendToo run={runs.after} prompt={text} />}
    </div>
  );
}

function PairRow({ runs, row }: RowProps) {
  const { sign, label } = MARKS[row.difference];
  const [before, after] = SIDES.map((side) => (
    <div key={side} className="stack" data-side={side}>
      <span className="compare-side faint">{SIDE_NAMES[side]}</span>
      {row[side] && <ChoiceCell run={runs[side]} cell={row[side]} />}
      {!row[side] && row.difference !== 'pending' && (
        <p className="compare-gap absent">No such call</p>
      )}
    </div>
  ));
  return (
    <div className="compare-row" data-difference={row.difference}>
      {before}
      <span className="compare-mark" title={label}>
        <span aria-hidden>{sign}</span>
        <span className="visually-hidden">{label}</span>
      </span>
      {after}
    </div>
  );
}

function StepRow(props: RowProps) {
  const { diff, row, index } = props;
  const isOneMessage =
    (row.before ?? row.after)?.kind === 'message' && row.difference !== 'message';
  const details = diff.changes.filter((each) => each.row === index && DETAILED.includes(each.kind));
  return (
    <li className="stack">
      {index === diff.divergence && (
        <p id={DIVERGENCE_ID} className="compare-divergence row">
          <GitFork aria-hidden />
          {['First divergence', callWords(row)].filter(Boolean).join(' · ')}
        </p>
      )}
      {isOneMessage ? <MessageRow {...props} /> : <PairRow {...props} />}
      {details.length > 0 && (
        <div className="well">
          <ChangeList diff={diff} changes={details} />
        </div>
      )}
    </li>
  );
}

type Entry = { row: Row; index: number } | { from: number; count: number };

function entriesOf(rows: readonly Row[], unfolded: ReadonlySet<number>): Entry[] {
  const entries: Entry[] = [];
  for (let index = 0, row = rows[0]; row; row = rows[++index]) {
    entries.push({ row, index });
    if (row.difference !== 'none' || rows[index - 1]?.difference === 'none') continue;
    let length = 1;
    while (rows[index + length]?.difference === 'none') length++;
    if (length <= MAX_EQUAL_ROWS || unfolded.has(index)) continue;
    entries.push({ from: index, count: length - 2 });
    index += length - 2;
  }
  return entries;
}

export function StepRows({ runs, diff }: Compared) {
  const [unfolded, setUnfolded] = useState<ReadonlySet<number>>(new Set());
  const entries = useMemo(() => entriesOf(diff.rows, unfolded), [diff.rows, unfolded]);
  const parting = entries.findIndex((entry) => 'row' in entry && entry.index === diff.divergence);
  return (
    <Section title="Step by step">
      <div className="compare-row">
        <Heading side="before" run={runs.before} />
        <span />
        <Heading side="after" run={runs.after} />
      </div>
      <ol className="compare-rows stack">
        <Paged items={entries} pageSize={Math.max(0, parting) + ROWS_SHOWN}>
          {(entry) =>
            'row' in entry ? (
              <StepRow key={entry.index} runs={runs} diff={diff} {...entry} />
            ) : (
              <li key={`after ${entry.from}`}>
                <button
                  type="button"
                  className="compare-fold row"
                  onClick={() => setUnfolded(new Set([...unfolded, entry.from]))}
                >
                  <UnfoldVertical aria-hidden />
                  Show {plural(entry.count, 'equal step')}
                </button>
              </li>
            )
          }
        </Paged>
      </ol>
    </Section>
  );
}
