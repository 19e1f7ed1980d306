import type { ApproveMode, Edits } from '../../shared/agent/agent.ts';
import { mergeEdits } from '../../shared/experiment/merge-edits.ts';
import type { ServerTool } from '../../shared/trace/tool.ts';
import { planResume } from '../debug/plan-continuation.ts';
import { startFork } from '../debug/start-fork.ts';
import { readEditsFile } from '../agent/edits-file.ts';
import { modelCallStep } from '../experiments/freeze-call.ts';
import { Variables } from '../secrets/variables.ts';
import { editsByKey } from './edits-option.ts';
import { runInTerminal, type RunOptions } from './run.ts';

export interface ForkOptions extends RunOptions {
  call: number;
  edits?: string;
  agent?: string;
  system?: string;
  recorded?: boolean;
}

export interface ResumeOptions {
  approve?: ApproveMode;
  json?: boolean;
}

async function editing({ edits: file, agent }: ForkOptions) {
  if (file === undefined) return undefined;
  const added = await readEditsFile(file);
  // Another agent may have tools that the recording has not.
  return (inForce: Edits, tools: ServerTool[]) =>
    mergeEdits(inForce, agent ? added : editsByKey(tools, inForce, added, file), tools);
}

export function fork(prefix: string, options: ForkOptions): Promise<void> {
  const { system, format, approve } = options;
  return runInTerminal(async (store) => {
    const { id } = await store.getByPrefix(prefix);
    const choices = {
      id,
      step: await modelCallStep(store, id, options.call),
      interventions: system === undefined ? [] : [{ kind: 'system', text: system } as const],
      withEdits: await editing(options),
      agentPath: options.agent,
      useRecordedResults: options.recorded ?? false,
      format,
      approve,
    };
    return startFork(store, choices, new Variables());
  }, options);
}

export function resume(prefix: string, options: ResumeOptions): Promise<void> {
  return runInTerminal(async (store) => {
    const { id } = await store.getByPrefix(prefix);
    const plan = await planResume(store, id, new Variables(), options.approve);
    await store.claim(id);
    return { id, plan, opening: { cause: 'resume' } };
  }, options);
}
