import { groupBy } from '../../shared/group-by.ts';
import type { TraceSummary } from '../../shared/trace/summary.ts';

type Member = Pick<TraceSummary, 'id' | 'fork'>;

/**
 * Sets forks under their parents, oldest first. A family stands where its newest trace did, so a
 * new fork is at the top. `traces` is newest first; one whose parent is not among them is a root.
 */
export function underParents<Trace extends Member>(traces: readonly Trace[]) {
  const byId = new Map<string | undefined, Trace>(traces.map((trace) => [trace.id, trace]));
  const forks = groupBy(traces, ({ fork }) => fork?.parent);
  const rows = new Map<string, { trace: Trace; depth: number }>();
  for (const trace of traces) {
    if (rows.has(trace.id)) continue;
    // Imported files can name each other as parents.
    const line = new Set([trace]);
    for (const { fork } of line) line.add(byId.get(fork?.parent) ?? trace);
    const pending = [{ trace: [...line].at(-1) ?? trace, depth: 0 }];
    for (let row = pending.pop(); row; row = pending.pop()) {
      if (rows.has(row.trace.id)) continue;
      rows.set(row.trace.id, row);
      const depth = row.depth + 1;
      pending.push(...(forks.get(row.trace.id) ?? []).map((fork) => ({ trace: fork, depth })));
    }
  }
  return [...rows.values()];
}
