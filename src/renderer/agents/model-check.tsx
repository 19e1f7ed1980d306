import { useMutation } from '@tanstack/react-query';
import { Stethoscope } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { modelLabel, type Agent, type FormatId } from '../../shared/agent/agent.ts';
import {
  CHECKED_FORMATS,
  NOT_PROMISING,
  recommend,
  type Evidence,
  type Recommendation,
} from '../../shared/model-check/model-check.ts';
import { call } from '../data/client.ts';
import { Button } from '../ui/button.tsx';
import { Badge, Callout } from '../ui/display.tsx';
import { FORMAT_NAMES } from './format-choices.ts';
import { ModelEvidence } from './model-evidence.tsx';
import { modelProblems } from './model-settings.ts';

interface ModelCheckProps extends Pick<Agent, 'model' | 'timeouts'> {
  chosen: FormatId;
  onChoose: (format: FormatId) => void;
}

function useCheck({ model, timeouts }: Pick<Agent, 'model' | 'timeouts'>) {
  const [evidence, setEvidence] = useState<Partial<Evidence>>({});
  const isShown = useRef(true);
  useEffect(() => {
    isShown.current = true;
    return () => void (isShown.current = false);
  }, []);
  const check = useMutation({
    async mutationFn() {
      setEvidence({});
      for (const format of CHECKED_FORMATS) {
        if (!isShown.current) return;
        const results = await call('models.probe', { model, timeouts, format });
        setEvidence((earlier) => ({ ...earlier, [format]: results }));
      }
    },
  });
  const { tools, structured, react } = evidence;
  return {
    check,
    evidence,
    asking: check.isPending ? CHECKED_FORMATS.find((format) => !evidence[format]) : undefined,
    advice: tools && structured && react && recommend({ tools, structured, react }),
  };
}

function Advice({
  advice: { format, reasons, isPromising },
  chosen,
  onChoose,
}: { advice: Recommendation } & Pick<ModelCheckProps, 'chosen' | 'onChoose'>) {
  return (
    <Callout tone={isPromising ? 'success' : 'warning'}>
      <div className="row">
        <p className="spacer">
          <strong>Recommended: {FORMAT_NAMES[format]}.</strong> {reasons.join(' ')}{' '}
          {!isPromising && NOT_PROMISING}
        </p>
        {format === chosen ? (
          <Badge>In use</Badge>
        ) : (
          <Button variant="primary" onClick={() => onChoose(format)}>
            Use {FORMAT_NAMES[format]}
          </Button>
        )}
      </div>
    </Callout>
  );
}

/** Give it a `key` that changes with the model, so that it never shows another model's evidence. */
export function ModelCheck({ model, timeouts, chosen, onChoose }: ModelCheckProps) {
  const { check, evidence, asking, advice } = useCheck({ model, timeouts });
  const isReady = Object.keys(modelProblems(model)).length === 0;
  return (
    <section className="model-check stack" aria-label="Model check" data-open={!check.isIdle}>
      <div className="row">
        <Button
          icon={Stethoscope}
          disabled={!isReady}
          busy={check.isPending}
          onClick={() => check.mutate()}
        >
          {check.isPending ? 'Checking…' : 'Check this model'}
        </Button>
        <span className="field-hint">
          {isReady
            ? `Sends ${modelLabel(model)} up to 12 short requests, and recommends a format. No tool runs.`
            : "Finish the model's settings first."}
        </span>
      </div>
      {!check.isIdle && (
        <div aria-live="polite">
          {check.error && <Callout tone="failure">{check.error.message}</Callout>}
          {advice && <Advice advice={advice} chosen={chosen} onChoose={onChoose} />}
          {asking && <p className="field-hint">Trying {FORMAT_NAMES[asking]}…</p>}
        </div>
      )}
      {(asking ?? advice) && (
        <ModelEvidence evidence={evidence} asking={asking} recommended={advice?.format} />
      )}
    </section>
  );
}
