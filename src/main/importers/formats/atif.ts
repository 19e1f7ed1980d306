import type { CaptureWriter, MessageFacts } from '../../../shared/capture/capture-writer.ts';
import { InputError } from '../../../shared/errors.ts';
import { stringOf, type JsonObject } from '../../../shared/json.ts';
import { objectsAt, textAt } from '../../../shared/spans/values.ts';
import { asText, objectOr } from '../../../shared/wire/values.ts';
import type { CallPart, Message } from '../../../shared/trace/message.ts';
import { contentOf, resultMessage, spokenMessage } from '../../../shared/wire/content.ts';
import { readTools } from '../../../shared/wire/read-tools.ts';
import { readUsage } from '../../../shared/wire/usage.ts';
import { describeRest } from '../describe-rest.ts';
import type { RecordFormat } from '../format.ts';
import { timeOf } from './times.ts';

const VERSION = /^ATIF-v(\d+)/i;

function replyOf(step: JsonObject): Message {
  const thought = textAt(step.reasoning_content);
  const calls = objectsAt(step.tool_calls).map((call): CallPart => ({
    type: 'call',
    callId: asText(call.tool_call_id),
    name: asText(call.function_name),
    argumentsText: asText(call.arguments),
  }));
  const reasoning = thought ? [{ type: 'reasoning' as const, text: thought }] : [];
  return { role: 'assistant', parts: [...reasoning, ...contentOf(step.message || null), ...calls] };
}

function usageOf({ metrics }: JsonObject) {
  const counts = objectOr(metrics);
  return readUsage({ ...counts, prompt_tokens_details: { cached_tokens: counts.cached_tokens } });
}

/** Each call gets one result. One with no id answers the first call that has none. */
function pairResults(calls: readonly CallPart[], results: readonly JsonObject[]) {
  const named = new Set(results.map((result) => asText(result.source_call_id)));
  const waiting = [...calls];
  return results.map((result) => {
    const id = asText(result.source_call_id);
    const index = waiting.findIndex(({ callId }) =>
      id ? callId === id : !callId || !named.has(callId),
    );
    return { result, call: index < 0 ? undefined : waiting.splice(index, 1)[0] };
  });
}

function writeTrajectory(trajectory: JsonObject, writer: CaptureWriter, group?: string): void {
  const agent = objectOr(trajectory.agent);
  const tools = readTools(agent.tool_definitions);
  const unwritten = new Set(objectsAt(trajectory.subagent_trajectories));
  const remember = (message: Message) => writer.editHistory((all) => [...all, message], group);
  let firstCall: string | null = null;

  function writeSubagent(child: JsonObject, inside: string | undefined): void {
    unwritten.delete(child);
    const name = textAt(objectOr(child.agent).name) ?? 'Sub-agent';
    const own = writer.openGroup({ name, role: 'agent', group: inside });
    writeTrajectory(child, writer, own);
    writer.closeGroup(own);
  }

  function writeResults(step: JsonObject, calls: readonly CallPart[]): void {
    const paired = pairResults(calls, objectsAt(objectOr(step.observation).results));
    for (const { result, call } of paired) {
      const ids = objectsAt(result.subagent_trajectory_ref).map((ref) => ref.trajectory_id);
      const children = [...unwritten].filter((child) => ids.includes(child.trajectory_id));
      const inside = call && children.length > 0 ? writer.beginToolRun({ ...call, group }) : group;
      for (const child of children) writeSubagent(child, inside);
      const isError = objectOr(result.extra).is_error === true;
      if (call) writer.message(resultMessage(call.callId, result.content, isError), { group });
      else if (result.content) remember(spokenMessage('user', result.content));
    }
    // A terminal agent sends several commands, and reads one screen for them all.
    const screen = paired.length === 1 && !paired[0]?.result.source_call_id ? paired[0] : undefined;
    for (const { callId } of screen ? calls.slice(1) : []) {
      writer.message(resultMessage(callId, screen?.result.content), { group });
    }
  }

  for (const step of objectsAt(trajectory.steps)) {
    const facts: MessageFacts = { at: timeOf(step.timestamp), tools, group };
    if (step.source !== 'agent') {
      const message = spokenMessage(step.source, step.message);
      writer.message(message, facts);
      writeResults(step, []);
      continue;
    }
    const reply = replyOf(step);
    const model = textAt(step.model_name ?? agent.model_name);
    const call = writer.message(reply, { ...facts, model, usage: usageOf(step) });
    const { cost_usd: cost } = objectOr(step.metrics);
    const own = { cost_usd: cost, reasoning_effort: step.reasoning_effort, extra: step.extra };
    const { session_id: session, notes, final_metrics: totals } = trajectory;
    const whole = { session_id: session, version: agent.version, notes, final_metrics: totals };
    describeRest(writer, call, firstCall ? own : { ...own, ...whole });
    firstCall ??= call;
    writeResults(
      step,
      reply.parts.filter((part) => part.type === 'call'),
    );
  }
  for (const child of unwritten) writeSubagent(child, group);
}

/** Harbor's Agent Trajectory Interchange Format. */
export const atif: RecordFormat = {
  name: 'ATIF',
  recognises: (record) => VERSION.test(textAt(record.schema_version) ?? ''),
  read(record) {
    const version = stringOf(record.schema_version);
    if (VERSION.exec(version)?.[1] !== '1') {
      throw new InputError(`${version} is not a version that Loopscope knows. It reads ATIF-v1.x`);
    }
    return {
      agentName: textAt(objectOr(record.agent).name),
      write: (writer) => writeTrajectory(record, writer),
    };
  },
};
