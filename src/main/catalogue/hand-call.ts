import { randomUUID } from 'node:crypto';
import { offerTools } from '../../shared/agent/offer-tools.ts';
import { BY_HAND } from '../../shared/catalogue/entries.ts';
import { messageOf } from '../../shared/errors.ts';
import { FORMATS } from '../../shared/formats/registry.ts';
import type { JsonObject } from '../../shared/json.ts';
import type { EventDraft } from '../../shared/trace/event.ts';
import type { ServerTool } from '../../shared/trace/tool.ts';
import { ToolCallLost, type StepContext, type Toolbox } from '../agent/ports.ts';
import { validateArguments } from '../agent/validate-arguments.ts';
import { errorResult } from '../tools/tool-result.ts';

type Outcome = Pick<EventDraft<'tool.ended'>, 'failure' | 'result'>;

interface HandCall extends Omit<StepContext, 'step'> {
  toolbox: Toolbox;
  tool: ServerTool;
  args: JsonObject;
}

/** One attempt, never repeated. Null when it was cancelled. */
async function attempt({ toolbox, tool, args, ...context }: HandCall, step: string) {
  try {
    const result = await toolbox.call(tool, args, { ...context, step });
    return { failure: result.isError ? 'tool-error' : null, result } satisfies Outcome;
  } catch (error) {
    if (context.signal.aborted) return null;
    const text = `${messageOf(error)}\nThe call may or may not have taken effect.`;
    const failure = error instanceof ToolCallLost ? error.failure : 'crash';
    return { failure, result: errorResult(text) } satisfies Outcome;
  }
}

/** Records a call with no model behind it, and returns how its trace ends. */
export async function callByHand(hand: HandCall): Promise<'ok' | 'error' | 'cancelled'> {
  const { tool, args, sink } = hand;
  const step = randomUUID();
  const { name, inputSchema } = tool.definition;
  const call = { callId: BY_HAND, name, argumentsText: JSON.stringify(args), arguments: args };
  const [offered = null] = offerTools([tool], {}, FORMATS.tools);
  const { violations } = validateArguments(inputSchema, args);
  sink.record({ type: 'tool.requested', step, parent: null, ...call, tool: offered, violations });
  sink.record({ type: 'tool.started', step, attempt: 1 });
  await sink.committed();

  const outcome: Outcome | null = await attempt(hand, step);
  if (!outcome) {
    sink.record({ type: 'step.abandoned', step, status: 'cancelled' });
    return 'cancelled';
  }
  const status = outcome.failure ? 'error' : 'ok';
  const message = FORMATS.tools.renderResult(call, outcome.result);
  sink.record({ type: 'tool.ended', step, status, ...outcome, message });
  return status;
}
