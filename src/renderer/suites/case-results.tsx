import { X } from 'lucide-react';
import { useMemo, useState } from 'react';
import type { Sample } from '../../shared/experiment/record.ts';
import type { Tally } from '../../shared/experiment/results.ts';
import { NO_CALL } from '../../shared/experiment/tool-keys.ts';
import { missesOf, missLabel } from '../../shared/suite/scores.ts';
import { clip } from '../../shared/text.ts';
import { Paged } from '../content/fold.tsx';
import { SampleMarks } from '../experiments/sample-marks.tsx';
import { SampleView } from '../experiments/sample-view.tsx';
import type { LiveExperiment } from '../experiments/use-experiment.ts';
import { choiceLabel, ChoiceName } from '../trials/choice.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Badge, Section } from '../ui/display.tsx';
import { Segmented } from '../ui/tabs.tsx';
import type { Cell } from './confusion-matrix.tsx';

const SHOWN_LENGTH = 300;
/** A page holds about this many marks. */
const MARKS_A_PAGE = 2000;
const MAX_PAGE_SIZE = 100;

type Filter = 'all' | 'failing' | 'fixed' | 'broken';

/** A mark shows the choice, so the right tool with the wrong arguments becomes another choice. */
function marked(sample: Sample, expect: string | null): Sample {
  const { choice, passed } = sample;
  if (passed || choice === null || choice !== expect) return sample;
  return { ...sample, choice: missLabel({ choice, count: 1, isArguments: true }) };
}

function MostMissed({ tally, expect }: { tally: Tally; expect: string | null }) {
  const [miss] = missesOf(tally, expect);
  if (miss?.isArguments) return <span className="truncate">Other arguments</span>;
  if (miss) return <ChoiceName choice={miss.choice} />;
  return tally.failed > 0 ? <ChoiceName choice={null} /> : null;
}

function SampleDialog(props: { run: LiveExperiment; sample: Sample; onClose: () => void }) {
  const { run, sample, onClose } = props;
  const { label = '', expect = null, arguments: wanted } = run.plan.cases[sample.case] ?? {};
  const expected = `${choiceLabel(expect ?? NO_CALL)} ${wanted ? JSON.stringify(wanted) : ''}`;
  const facts = [
    run.plan.arms[sample.arm]?.label,
    `sample ${sample.repeat + 1}`,
    `expected ${clip(expected, SHOWN_LENGTH)}`,
  ];
  return (
    <Dialog
      title={clip(label, SHOWN_LENGTH) || `Case ${sample.case + 1}`}
      description={facts.join(' · ')}
      footer={<Button onClick={onClose}>Close</Button>}
      onClose={onClose}
    >
      <SampleView experimentId={run.experiment.id} plan={run.plan} sample={sample} />
    </Dialog>
  );
}

interface CaseResultsProps {
  run: LiveExperiment;
  /** The arm that the filters look at. */
  arm: number;
  cell: Cell | null;
  onClearCell: () => void;
}

export function CaseResults({ run, arm, cell, onClearCell }: CaseResultsProps) {
  const { plan, results, samples } = run;
  const [filter, setFilter] = useState<Filter>('all');
  const [open, setOpen] = useState<Sample | null>(null);
  const marks = useMemo(() => {
    const byCase = plan.cases.map(() => plan.arms.map((): Sample[] => []));
    for (const sample of samples) {
      const expect = plan.cases[sample.case]?.expect ?? null;
      byCase[sample.case]?.[sample.arm]?.push(marked(sample, expect));
    }
    return byCase;
  }, [plan, samples]);

  const [comparison] = results.comparisons;
  const [fixed, broken] = [new Set(comparison?.fixed), new Set(comparison?.broken)];
  const all = plan.cases.map((asked, index) => ({
    ...asked,
    index,
    tally: results.arms[arm]?.cases[index],
  }));
  const groups = {
    all,
    failing: all.filter(({ tally }) => tally && tally.passed < tally.answered + tally.failed),
    fixed: all.filter(({ index }) => fixed.has(index)),
    broken: all.filter(({ index }) => broken.has(index)),
  };
  const shown = cell
    ? all.filter(
        ({ expect, tally }) =>
          (expect ?? NO_CALL) === cell.expected &&
          tally?.choices.some(({ choice }) => choice === cell.choice),
      )
    : groups[filter];
  const filters = (
    [
      ['all', 'All'],
      ['failing', 'Failing'],
      ['fixed', 'Fixed'],
      ['broken', 'Broken'],
    ] as const
  )
    .slice(0, comparison ? undefined : 2)
    .map(([value, label]) => ({ value, label: `${label} ${groups[value].length}` }));
  const actions = cell ? (
    <Button icon={X} title="Show all cases" onClick={onClearCell}>
      {clip(`Expected ${choiceLabel(cell.expected)}, chose ${choiceLabel(cell.choice)}`, 70)}
    </Button>
  ) : (
    <Segmented label="Show" choices={filters} value={filter} onChange={setFilter} />
  );

  return (
    <Section title="Cases" actions={actions}>
      <div className="case-grid" data-columns={comparison ? 'compared' : 'chosen'}>
        <div className="case-grid-head" aria-hidden>
          <span />
          <span>Request</span>
          <span>Expected</span>
          {plan.arms.map(({ label }) => (
            <span key={label}>{comparison ? label : 'Samples'}</span>
          ))}
        </div>
        <ul aria-label="Results by case">
          <Paged
            items={shown}
            pageSize={Math.min(MAX_PAGE_SIZE, Math.ceil(MARKS_A_PAGE / plan.samples))}
          >
            {({ index, label, expect }) => (
              <li key={index}>
                <span className="faint numeric">{index + 1}</span>
                <span className="row">
                  <span className="truncate" title={clip(label, SHOWN_LENGTH)}>
                    {clip(label, SHOWN_LENGTH)}
                  </span>
                  {fixed.has(index) && <Badge tone="success">fixed</Badge>}
                  {broken.has(index) && <Badge tone="failure">broken</Badge>}
                </span>
                <span className="case-expected row">
                  <ChoiceName choice={expect ?? NO_CALL} />
                </span>
                {results.arms.map(({ cases: { [index]: tally } }, each) => (
                  <div key={each} className="case-samples row">
                    <SampleMarks
                      samples={marks[index]?.[each] ?? []}
                      planned={plan.samples}
                      expect={expect}
                      open={null}
                      onOpen={setOpen}
                    />
                    {tally && <MostMissed tally={tally} expect={expect} />}
                  </div>
                ))}
              </li>
            )}
          </Paged>
        </ul>
        {shown.length === 0 && <p className="faint">No case is of this kind.</p>}
      </div>
      {open && <SampleDialog run={run} sample={open} onClose={() => setOpen(null)} />}
    </Section>
  );
}
