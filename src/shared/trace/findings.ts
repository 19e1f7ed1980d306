import { DETECTORS } from '../findings/registry.ts';
import type { Ledger, Watch } from '../findings/watch.ts';
import type { Recorded } from './event.ts';
import type { Finding } from './step.ts';
import type { FindingCount, TraceTotals } from './summary.ts';

function counted(totals: TraceTotals, findings: readonly Finding[], sign: 1 | -1): TraceTotals {
  let counts = totals.findingCounts;
  for (const { code, severity } of findings) {
    const isSame = (other: FindingCount) => other.code === code && other.severity === severity;
    const count = (counts.find(isSame)?.count ?? 0) + sign;
    const others = counts.filter((other) => !isSame(other));
    counts = count > 0 ? [...others, { code, severity, count }] : others;
  }
  const sumOf = (severity: Finding['severity']) =>
    counts.reduce((sum, entry) => sum + (entry.severity === severity ? entry.count : 0), 0);
  return { ...totals, findingCounts: counts, errors: sumOf('error'), warnings: sumOf('warning') };
}

/** Gives the steps, or the totals, what one more event shows. Its own step is already folded. */
export function foldFindings(ledger: Ledger, previous: TraceTotals, event: Recorded): TraceTotals {
  let totals = previous;
  const amend: Watch['amend'] = (id, change) => {
    const step = ledger.step(id);
    if (!step) return;
    const findings = change(step.findings);
    totals = counted(counted(totals, step.findings, -1), findings, 1);
    // Readers follow a trace by asking for the steps that changed after a `seq`.
    ledger.saveStep({ ...step, findings, lastSeq: event.seq });
  };
  const report: Watch['report'] = (...findings) => {
    if (findings.length === 0) return;
    for (const step of new Set(findings.map((finding) => finding.step))) {
      const found = findings.filter((finding) => finding.step === step);
      if (step !== null) amend(step, (known) => [...known, ...found]);
      else
        totals = counted({ ...totals, runFindings: [...totals.runFindings, ...found] }, found, 1);
    }
  };
  const { earlier, recall, remember } = ledger;
  const watch = { step: ledger.step, earlier, recall, remember, amend, report };
  for (const detect of DETECTORS) detect(event, watch);
  return totals;
}
