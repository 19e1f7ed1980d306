import { ChartColumnStacked, CircleDollarSign } from 'lucide-react';
import { useMemo, useState } from 'react';
import { TOKEN_COUNT_NOTE } from '../../shared/agent/token-count.ts';
import { plural } from '../../shared/text.ts';
import { tally, type TokenSplit } from '../../shared/tokens/token-split.ts';
import type { Step } from '../../shared/trace/step.ts';
import { useStepsAt } from '../content/at-playhead.ts';
import { call } from '../data/client.ts';
import { revisionOf, useDerived } from '../data/use-derived.ts';
import type { PaneProps } from '../state/pane.ts';
import { useView } from '../state/view.ts';
import { Button } from '../ui/button.tsx';
import { Badge, Callout, EmptyState, Pending, Section } from '../ui/display.tsx';
import { PricesDialog } from './prices-dialog.tsx';
import { Reported } from './reported.tsx';
import { TokenChart } from './token-chart.tsx';
import { PartTable, ToolTable } from './token-tables.tsx';
import { useCost } from './use-cost.ts';
import './tokens.css';

/** A step itself, or the model call that it hangs from. */
function modelStepOf(id: string | null, steps: ReadonlyMap<string | null, Step>) {
  const step = steps.get(id);
  const parent = steps.get(step?.parent ?? null);
  return [step, parent, steps.get(parent?.parent ?? null)].find((each) => each?.kind === 'model');
}

function Tokens({ trace, steps, split }: PaneProps & { split: TokenSplit }) {
  const [editsPrices, setEditsPrices] = useState(false);
  const [pointedTool, setPointedTool] = useState<string | null>(null);
  const cost = useCost(trace);
  const stepsNow = useStepsAt(steps);
  const byId = useMemo(
    () => new Map<string | null, Step>(stepsNow.map((step) => [step.id, step])),
    [stepsNow],
  );
  const selected = useView((view) => byId.get(view.step));
  const hovered = useView((view) => modelStepOf(view.hovered, byId)?.id);
  const made = useMemo(() => split.calls.filter(({ step }) => byId.has(step)), [split, byId]);
  const selectedCall = modelStepOf(selected?.id ?? null, byId)?.id;
  const current = made.find(({ step }) => step === selectedCall) ?? made.at(-1);
  const scopes = {
    callName: current ? `Call ${current.number}` : 'No call yet',
    runName: made.length < split.calls.length ? 'So far' : 'Whole trace',
    call: useMemo(() => tally(current ? [current] : [], split.toolLists), [current, split]),
    run: useMemo(() => tally(made, split.toolLists), [made, split]),
  };
  const images = made.reduce((most, each) => Math.max(most, each.images), 0);
  const prices = (
    <Button icon={CircleDollarSign} onClick={() => setEditsPrices(true)}>
      Prices
    </Button>
  );
  const estimate = <Badge title={TOKEN_COUNT_NOTE}>≈ estimate</Badge>;
  return (
    <section className="tokens" aria-label="Where the tokens went">
      {cost?.problem && <Callout tone="warning">Costs are left blank. {cost.problem}</Callout>}
      <Section title="Input of each model call" actions={estimate}>
        <TokenChart
          split={split}
          steps={byId}
          madeCount={made.length}
          current={current}
          hovered={hovered}
          tool={pointedTool}
        />
      </Section>
      <div className="tokens-columns">
        <Section title="By part" actions={estimate}>
          <PartTable {...scopes} />
        </Section>
        <Section title="Reported by the server" actions={prices}>
          <Reported
            callName={scopes.callName}
            runName={scopes.runName}
            steps={stepsNow}
            current={current?.step}
            cost={cost}
          />
        </Section>
      </div>
      <Section title="By tool" actions={estimate}>
        <ToolTable
          {...scopes}
          selected={selected?.kind === 'tool' ? selected.name : null}
          onPoint={setPointedTool}
        />
      </Section>
      <p className="absent">
        {TOKEN_COUNT_NOTE} The estimate leaves out the marks that a chat template adds
        {images > 0 && `, and ${plural(images, 'image')}`}. A text counts once for each call that
        sends it.
      </p>
      {editsPrices && (
        <PricesDialog models={cost?.models ?? []} onClose={() => setEditsPrices(false)} />
      )}
    </section>
  );
}

export function TokensPane(pane: PaneProps) {
  const { id } = pane.trace;
  const { data, error } = useDerived(['tokens', id], revisionOf(pane), async () =>
    pane.trace.modelCalls > 0 ? call('traces.tokens', { id }) : { calls: [], toolLists: [] },
  );
  if (!data) return <Pending error={error} />;
  if (data.calls.length > 0) return <Tokens {...pane} split={data} />;
  return (
    <EmptyState icon={ChartColumnStacked} title="Nothing has been sent to a model">
      Each model call shows here, split into system prompt, tool schemas, history and tool results.
    </EmptyState>
  );
}
