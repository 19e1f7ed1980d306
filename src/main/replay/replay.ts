import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { InputError } from '../../shared/errors.ts';
import type { Divergence, ReplayResult } from '../../shared/replay/divergence.ts';
import { eventsOfType, type EventDraft, type Recorded } from '../../shared/trace/event.ts';
import { foldTrace } from '../../shared/trace/fold.ts';
import { isOpen } from '../../shared/trace/step.ts';
import type { ServerTool } from '../../shared/trace/tool.ts';
import { Conversation } from '../agent/conversation.ts';
import { listedTools } from '../agent/load-conversation.ts';
import { agentToReplay, presentToolsAt, type PresentAgent } from './present-agent.ts';
import { recordedRuns } from './recorded-run.ts';
import { RunPlayer, type Played, type Stage } from './run-player.ts';

/** A diff of two long texts with little in common can take minutes. */
const DIFF_TIMEOUT_MS = 2000;

export interface Replayed {
  result: ReplayResult;
  /** What the loop recorded this time. They have no times, and are not stored. */
  events: Recorded[];
}

function divergenceOf(
  { step, what, before, after }: NonNullable<Played['difference']>,
  calls: readonly { step: string }[],
): Divergence {
  const call = calls.findIndex((each) => each.step === step) + 1;
  const diff = createTwoFilesPatch(
    'recorded',
    'now',
    `${before}\n`,
    `${after}\n`,
    undefined,
    undefined,
    {
      headerOptions: FILE_HEADERS_ONLY,
      timeout: DIFF_TIMEOUT_MS,
    },
  );
  return { call, step, message: `call ${call}: ${what}`, before, after, diff: diff ?? '' };
}

/** Runs the real loop against a trace's replies and results, up to the first request that differs. */
export async function replay(
  recorded: readonly Recorded[],
  present: PresentAgent | null,
  onMatch?: (body: string) => void,
): Promise<Replayed> {
  const calls = eventsOfType(recorded, 'model.started');
  const runs = recordedRuns(recorded);
  if (eventsOfType(recorded, 'capture.started').length > 0) {
    throw new InputError(
      'Another program ran this agent, so there is no loop here to replay. To run that program against the recording, answer from it in the proxy.',
    );
  }
  if (calls.length === 0 || runs.length === 0) {
    throw new InputError('This trace has no model call, so there is nothing to replay.');
  }
  const discoveries = eventsOfType(recorded, 'discovery.started', 'discovery.ended');
  const conversation = new Conversation();
  const events: Recorded[] = [];
  let matchedCalls = 0;
  let firstTools: ServerTool[] | undefined;

  const record = (event: EventDraft) => {
    conversation.apply(event);
    events.push({ ...event, at: null, seq: events.length + 1 });
  };
  const stage: Stage = {
    sink: { record, committed: async () => {} },
    conversation,
    agentFor: (run) => agentToReplay(run, present),
    toolsAt(call, servers) {
      const tools = listedTools(
        discoveries.filter(({ seq }) => seq < call.seq),
        servers,
      );
      firstTools ??= tools;
      return present ? presentToolsAt(present, firstTools, tools) : tools;
    },
    onMatch(body) {
      matchedCalls++;
      onMatch?.(body);
    },
  };

  let divergence: Divergence | null = null;
  for (const run of runs) {
    const from = events.length;
    const { ending, difference } = await new RunPlayer(run, stage).play();
    divergence = difference && divergenceOf(difference, calls);
    for (const { id } of foldTrace(events.slice(from)).steps.filter(isOpen)) {
      record({ type: 'step.abandoned', step: id, status: 'cancelled' });
    }
    if (divergence) {
      const problem = {
        code: 'divergence',
        severity: 'error',
        message: divergence.message,
      } as const;
      record({ type: 'run.ended', status: 'error', answer: null, problem });
      break;
    }
    record({ type: 'run.ended', ...ending });
  }
  const result = { recordedCalls: calls.length, matchedCalls, divergence };
  return { result, events };
}
