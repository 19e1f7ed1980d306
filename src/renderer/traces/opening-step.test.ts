import { expect, test } from 'vitest';
import type { Finding, Step } from '../../shared/trace/step.ts';
import type { TraceSummary } from '../../shared/trace/summary.ts';
import { openingStep } from './opening-step.ts';

const ENDED = { status: 'ok', runFindings: [] } as unknown as TraceSummary;

test.each<[(Finding['severity'] | null)[], string]>([
  [['warning', 'error', 'error', null], '1'],
  [['info', 'warning', 'warning', null], '1'],
  [['info', null, null], '2'],
])('model calls with the findings %j open on call %s', (severities, id) => {
  const steps = severities.map((severity, index) => ({
    id: String(index),
    kind: 'model',
    status: 'ok',
    findings: severity ? [{ severity }] : [],
  }));
  expect(openingStep(steps as Step[], ENDED, false)?.id).toBe(id);
});
