import { SearchX } from 'lucide-react';
import { useMemo, useState } from 'react';
import type { OpenSuite } from '../../shared/api/suite-calls.ts';
import { planCaveats, resultCaveats } from '../../shared/experiment/caveats.ts';
import { confusionOf, type Comparison } from '../../shared/experiment/results.ts';
import { NO_CALL } from '../../shared/experiment/tool-keys.ts';
import { changesOf, matrixOf, mixUpsOf } from '../../shared/suite/scores.ts';
import type { ReadySuite } from '../../shared/suite/suite-plan.ts';
import { SUITE_DEFAULTS } from '../../shared/suite/suite.ts';
import { plural } from '../../shared/text.ts';
import { Caveats } from '../experiments/caveats.tsx';
import { DifferenceList } from '../experiments/difference-list.tsx';
import { editDifferences } from '../experiments/differences.ts';
import { RunProgress } from '../experiments/run-progress.tsx';
import { SaveEdit } from '../experiments/save-edit.tsx';
import { useExperiment, type LiveExperiment } from '../experiments/use-experiment.ts';
import { SuggestButton } from '../suggest/suggest-button.tsx';
import { Badge, Callout, EmptyState, Pending, Section } from '../ui/display.tsx';
import { Segmented } from '../ui/tabs.tsx';
import { CaseResults } from './case-results.tsx';
import { ConfusionMatrix, fitsGrid, MixUps, type Cell } from './confusion-matrix.tsx';
import { runTime } from './run-history.tsx';
import { ChangeList, DifferenceCard, RateCard } from './run-summary.tsx';
import { allTools, fingerprintOf } from './suite-tools.ts';
import './results.css';

interface Subject {
  open: OpenSuite;
  ready: ReadySuite | undefined;
}

function EditEffects({ run, comparison }: { run: LiveExperiment; comparison: Comparison }) {
  const { plan, results, experiment } = run;
  const tools = useMemo(() => allTools(plan), [plan]);
  const [baseline, arm] = plan.arms;
  if (!baseline || !arm) return null;
  const { fixed, broken } = changesOf(plan, results);
  const save = experiment.status !== 'running' && (
    <SaveEdit
      plan={{ ...plan, tools }}
      baseline={baseline}
      arm={arm}
      note={`In the suite ${plan.title}, it fixed ${plural(fixed.length, 'case')} and broke ${broken.length}.`}
      isProven={comparison.verdict === 'better' && broken.length === 0}
    />
  );
  return (
    <div className="suite-card suite-effects stack">
      <Section title="The edit" actions={save}>
        <DifferenceList differences={editDifferences(baseline.edits, arm.edits, tools)} />
      </Section>
      <ChangeList kind="Broken" changes={broken} />
      <ChangeList kind="Fixed" changes={fixed} />
    </div>
  );
}

function Results({ run, open, ready }: Subject & { run: LiveExperiment }) {
  const { plan, results, samples, experiment } = run;
  const [arm, setArm] = useState(plan.arms.length - 1);
  const [cell, setCell] = useState<Cell | null>(null);
  const matrix = useMemo(() => matrixOf(confusionOf(plan, samples, arm)), [plan, samples, arm]);
  const caveats = useMemo(() => planCaveats(plan), [plan]);
  const isStale = useMemo(() => {
    const now = ready && fingerprintOf(ready, ready.arm);
    return now !== undefined && plan.arms.every((each) => fingerprintOf(plan, each) !== now);
  }, [plan, ready]);
  const [comparison] = results.comparisons;
  const minPassRate = open.suite.minPassRate ?? SUITE_DEFAULTS.minPassRate;
  const worst = mixUpsOf(matrix).find(({ expected }) => expected !== NO_CALL)?.expected;
  const notes = [...resultCaveats(experiment, results, samples), ...caveats];

  const armChooser = comparison && (
    <Segmented
      label="Arm"
      choices={plan.arms.map(({ label }, index) => ({ value: String(index), label }))}
      value={String(arm)}
      onChange={(value) => setArm(Number(value))}
    />
  );
  return (
    <div className="suite-results stack">
      {experiment.status === 'running' ? (
        <RunProgress run={run} />
      ) : (
        <div className="suite-run-bar row">
          <span className="muted">Run of {runTime(experiment)}</span>
          {isStale && <Badge tone="warning">The suite or its agent has changed since</Badge>}
          <span className="spacer" />
          {ready && <SuggestButton suitePath={open.path} tool={worst} />}
        </div>
      )}
      {experiment.problem && <Callout tone="failure">{experiment.problem}</Callout>}
      <Caveats notes={notes.filter(({ severity }) => severity !== 'info')} />
      <div className="suite-overview" data-compared={comparison !== undefined}>
        <div className="suite-figures">
          {plan.arms.map((_arm, index) => (
            <RateCard key={index} run={run} arm={index} minPassRate={minPassRate} />
          ))}
          {comparison && <DifferenceCard run={run} comparison={comparison} />}
          {!comparison && fitsGrid(matrix) && (
            <div className="suite-card">
              <Section title="Most often mixed up">
                <MixUps matrix={matrix} chosen={cell} onChoose={setCell} />
              </Section>
            </div>
          )}
        </div>
        {comparison && <EditEffects run={run} comparison={comparison} />}
        <div className="suite-card suite-confusion">
          <Section
            title={fitsGrid(matrix) ? 'Confusion' : 'Most often mixed up'}
            actions={armChooser}
          >
            <ConfusionMatrix matrix={matrix} chosen={cell} onChoose={setCell} />
          </Section>
        </div>
      </div>
      <CaseResults run={run} arm={arm} cell={cell} onClearCell={() => setCell(null)} />
      <Caveats notes={notes.filter(({ severity }) => severity === 'info')} />
    </div>
  );
}

export function RunResults({ id, ...subject }: Subject & { id: string }) {
  const { data: run, error } = useExperiment(id);
  if (run) return <Results run={run} {...subject} />;
  if (run === null) return <EmptyState icon={SearchX} title="This run was deleted" />;
  return <Pending error={error} />;
}
