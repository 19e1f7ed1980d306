import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import type { Agent } from '../../../shared/agent/agent.ts';
import { CALLS, type CallInput } from '../../../shared/api/contract.ts';
import type { ContinueAction } from '../../../shared/debug/intervention.ts';
import type { Step } from '../../../shared/trace/step.ts';
import { Runs } from '../../agent/runs.ts';
import { startScriptedModel, type ScriptedReply } from '../../models/testing/scripted-model.ts';
import { readRecording } from '../../replay/read-recording.ts';
import { replay } from '../../replay/replay.ts';
import { Variables } from '../../secrets/variables.ts';
import { scratchFile, scratchStore } from '../../testing/scratch.ts';
import { startLedger } from './ledger.ts';

type Interventions = CallInput<'runs.continue'>['interventions'];

/** The app's runs on a real store, model server and MCP server, for many runs in one test. */
export async function openWorkbench() {
  const replies: ScriptedReply[] = [];
  const model = await startScriptedModel(() => replies.shift() ?? 'Final Answer: Done.');
  onTestFinished(() => model.close());
  const ledger = await startLedger();
  const store = await scratchStore();
  const runs = new Runs(store, new Variables(), (error) => {
    throw error;
  });
  onTestFinished(() => runs.close());
  const agentPath = scratchFile('agent.json', '');

  async function settled(id: string): Promise<Step | null> {
    for (; ; await sleep(5)) {
      if (!runs.activeIds().includes(id)) return null;
      const waiting = (await store.steps(id)).find(({ status }) => status === 'waiting');
      if (waiting && !answered.has(waiting.id)) return waiting;
    }
  }
  const answered = new Set<string>();

  return {
    store,
    runs,
    ledger,
    agentPath,
    model,
    requests: model.requests,
    /** Resolves with the pause or approval that it waits at, or null once it has ended. */
    settled,
    script: (...next: ScriptedReply[]) => void replies.splice(0, Infinity, ...next),
    async start(agent: Partial<Agent> = {}, choices: Partial<CallInput<'runs.start'>> = {}) {
      const settings = {
        model: { ...model.settings, maxRetries: 0 },
        mcpServers: ledger.mcpServers,
      };
      writeFileSync(agentPath, JSON.stringify({ ...settings, ...agent }));
      return runs.start({ agentPath, prompt: 'Go.', approve: 'all', ...choices });
    },
    breakOn: (...breakpoints: CallInput<'breakpoints.set'>['breakpoints']) =>
      store.setBreakpoints(CALLS['breakpoints.set'].input.parse({ breakpoints }).breakpoints),
    go(id: string, pause: Step | null, action: ContinueAction, interventions?: Interventions) {
      const input = CALLS['runs.continue'].input.parse({
        id,
        step: pause?.id,
        action,
        interventions,
      });
      runs.debuggerOf(id).continue(input.step, action, input.interventions);
      answered.add(input.step);
      return settled(id);
    },
    approve(id: string, approval: Step | null, answer: 'once' | 'deny') {
      runs.approve(id, approval?.id ?? '', answer);
      answered.add(approval?.id ?? '');
      return settled(id);
    },
    async fork(choices: CallInput<'runs.fork'>) {
      const id = await runs.fork(CALLS['runs.fork'].input.parse({ approve: 'all', ...choices }));
      await settled(id);
      return id;
    },
    stepsOf: async (id: string, kind: Step['kind']) =>
      (await store.steps(id)).filter((step) => step.kind === kind),
    async replay(id: string) {
      const requests: string[] = [];
      const replayed = await replay(await readRecording(store, id), null, (body) =>
        requests.push(body),
      );
      return { ...replayed, requests };
    },
    /** The messages of the latest request, as `role: content`. */
    lastSent: () =>
      (model.requests.at(-1)?.body.messages ?? []).map(
        ({ role, content, tool_calls: calls }) =>
          `${role}: ${calls ? calls.map((call) => call.function.name).join() : String(content)}`,
      ),
  };
}
