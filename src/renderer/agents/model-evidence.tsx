import { LoaderCircle } from 'lucide-react';
import { useState } from 'react';
import type { FormatId } from '../../shared/agent/agent.ts';
import {
  CHECKED_FORMATS,
  OUTCOME_LABELS,
  PROBE_LABELS,
  probeResultSchema,
  type Evidence,
  type ProbeResult,
} from '../../shared/model-check/model-check.ts';
import { CopyButton } from '../ui/button.tsx';
import { Badge, type Tone } from '../ui/display.tsx';
import { FORMAT_NAMES } from './format-choices.ts';
import './format-table.css';

const TONES: Record<ProbeResult['outcome'], Tone> = {
  passed: 'success',
  repaired: 'warning',
  wrong: 'warning',
  'no-call': 'failure',
  unreadable: 'failure',
  refused: 'failure',
  skipped: 'neutral',
};

function ProbeDetail({ prompt, reply, detail }: ProbeResult) {
  return (
    <dl className="probe-detail">
      <dt>Asked</dt>
      <dd>{prompt}</dd>
      {reply && (
        <>
          <dt>Replied</dt>
          <dd className="copyable">
            <pre>{reply}</pre>
            <CopyButton floating="corner" text={reply} label="Copy this text" />
          </dd>
        </>
      )}
      {detail && (
        <>
          <dt>Why</dt>
          <dd>{detail}</dd>
        </>
      )}
    </dl>
  );
}

interface ModelEvidenceProps {
  evidence: Partial<Evidence>;
  /** The format whose probes are under way. */
  asking: FormatId | undefined;
  recommended: FormatId | undefined;
}

export function ModelEvidence({ evidence, asking, recommended }: ModelEvidenceProps) {
  const [picked, setPicked] = useState<ProbeResult>();
  const all = CHECKED_FORMATS.flatMap((format) => evidence[format] ?? []);
  const firstFault = all.find(({ outcome }) => outcome !== 'passed');
  const shown = all.find((result) => result === picked) ?? firstFault ?? all[0];
  return (
    <>
      <table className="format-table" aria-label="Probes">
        <thead>
          <tr>
            <th scope="col">Probe</th>
            {CHECKED_FORMATS.map((format) => (
              <th key={format} scope="col" data-marked={format === recommended}>
                {FORMAT_NAMES[format]}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {probeResultSchema.shape.probe.options.map((probe) => (
            <tr key={probe}>
              <th scope="row">{PROBE_LABELS[probe]}</th>
              {CHECKED_FORMATS.map((format) => {
                const result = evidence[format]?.find((each) => each.probe === probe);
                const name = `${FORMAT_NAMES[format]}, ${PROBE_LABELS[probe]}`;
                return (
                  <td key={format} data-marked={format === recommended}>
                    {result && (
                      <button
                        type="button"
                        aria-label={`${name}: ${OUTCOME_LABELS[result.outcome]}`}
                        aria-pressed={result === shown}
                        onClick={() => setPicked(result)}
                      >
                        <Badge tone={TONES[result.outcome]}>{OUTCOME_LABELS[result.outcome]}</Badge>
                      </button>
                    )}
                    {format === asking && <LoaderCircle className="spinning faint" aria-hidden />}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
      {shown && <ProbeDetail {...shown} />}
    </>
  );
}
