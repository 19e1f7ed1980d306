import type { ApproveMode, FormatId } from '../../shared/agent/agent.ts';
import { InputError } from '../../shared/errors.ts';
import { takeTurns } from '../../shared/in-turn.ts';
import { isOpen, type Step } from '../../shared/trace/step.ts';
import { MAX_PAGE_SIZE } from '../../shared/api/contract.ts';
import { planRun, type RunPlan } from '../agent/run-plan.ts';
import { createTrace, Session, type Opening } from '../agent/session.ts';
import { Variables } from '../secrets/variables.ts';
import type { Store } from '../store/store.ts';
import { askInTerminal } from './ask-in-terminal.ts';
import { findingLine, runFindings, stepLines, totalsLine } from './text/trace-text.ts';
import { startProgress, type Progress } from './progress.ts';
import { print, printable, printJson, stopRequested, styled, tell } from './terminal.ts';
import { withStore } from './with-store.ts';

const PROGRESS_POLL_MS = 100;

export interface RunOptions {
  format?: FormatId;
  approve: ApproveMode;
  json?: boolean;
}

/** Steps are read back from the store, so that nothing is shown before it is committed. */
function stepPrinter(store: Store, id: string, earlierSeq: number) {
  const printed = new Set<string>();
  const open = new Map<string, Step>();
  let afterSeq = earlierSeq;
  let waiting: { step: string; progress: Progress } | undefined;

  function stopWaiting(): void {
    waiting?.progress.end();
    waiting = undefined;
  }

  function showWait(step: Step | undefined): void {
    if (step?.id === waiting?.step) return;
    stopWaiting();
    if (step) waiting = { step: step.id, progress: startProgress(`… ${step.kind} ${step.label}`) };
  }

  async function printSteps(): Promise<void> {
    for (const step of await store.changedSteps({ id, afterSeq, limit: MAX_PAGE_SIZE })) {
      afterSeq = step.lastSeq;
      if (isOpen(step)) open.set(step.id, step);
      else open.delete(step.id);
      if (isOpen(step) || printed.has(step.id)) continue;
      printed.add(step.id);
      tell(stepLines(step, process.stderr));
    }
    showWait([...open.values()].at(-1));
  }

  return { printSteps, stopWaiting };
}

interface PreparedRun {
  id: string;
  plan: RunPlan;
  opening: Opening;
}

async function runAndShow(store: Store, { id, plan, opening }: PreparedRun, signal: AbortSignal) {
  const session = new Session(store, id, plan);
  const { printSteps, stopWaiting } = stepPrinter(store, id, (await store.get(id)).lastSeq);
  const inTurn = takeTurns();
  // A failing store fails the run too, which reports it.
  const showProgress = () => inTurn(printSteps).catch(() => undefined);
  const asking = askInTerminal(inTurn, () =>
    session.committed().then(printSteps).then(stopWaiting),
  );
  const timer = setInterval(showProgress, PROGRESS_POLL_MS);
  try {
    await session.run(plan, opening, { ...asking, signal });
  } finally {
    clearInterval(timer);
    await showProgress();
    stopWaiting();
    await session.close();
  }
}

/** `prepare` gives a trace that this process owns. */
export function runInTerminal(
  prepare: (store: Store) => Promise<PreparedRun>,
  { json }: Pick<RunOptions, 'json'>,
): Promise<void> {
  return withStore(async (store) => {
    const signal = stopRequested();
    const prepared = await prepare(store);
    await runAndShow(store, prepared, signal);
    const report = await store.report(prepared.id);
    for (const finding of runFindings(report)) tell(findingLine(finding, process.stderr));
    tell(styled('dim', totalsLine(await store.get(prepared.id)), process.stderr));
    if (json) printJson(report);
    else if (report.answer !== null) print(printable(report.answer));
    if (report.status !== 'ok') process.exitCode = 1;
  });
}

export async function run(agentPath: string, prompt: string, options: RunOptions): Promise<void> {
  if (prompt.trim() === '') throw new InputError('The prompt is empty.');
  const plan = await planRun({ agentPath, ...options }, new Variables());
  await runInTerminal(async (store) => {
    const id = await createTrace(store, plan, prompt, null);
    return { id, plan, opening: { cause: 'message', prompt } };
  }, options);
}
