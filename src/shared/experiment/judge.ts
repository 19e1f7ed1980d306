import { isJsonObject } from '../json.ts';
import type { Decision, ToolCall } from '../trace/decision.ts';
import type { OfferedTool, ServerTool } from '../trace/tool.ts';
import type { Case } from './plan.ts';
import { keyOf, keyOfOffered, NO_CALL, UNPARSED } from './tool-keys.ts';

export interface Judgement {
  choice: string;
  passed: boolean;
  /** The call that `choice` stands for. */
  call: ToolCall | null;
}

/** An object may hold more than is wanted, at any depth. A list must match item by item. */
export function isSubset(wanted: unknown, sent: unknown): boolean {
  if (Array.isArray(wanted)) {
    return (
      Array.isArray(sent) &&
      sent.length === wanted.length &&
      wanted.every((item, index) => isSubset(item, sent[index]))
    );
  }
  if (!isJsonObject(wanted)) return wanted === sent;
  return (
    isJsonObject(sent) &&
    Object.entries(wanted).every(
      ([key, value]) => Object.hasOwn(sent, key) && isSubset(value, sent[key]),
    )
  );
}

/** Of several calls in one reply, the expected one counts if it is there, and else the first. */
export function judge(
  decision: Decision,
  { expect, arguments: wanted }: Pick<Case, 'expect' | 'arguments'>,
  offered: readonly OfferedTool[],
  tools: readonly ServerTool[],
): Judgement {
  if (decision.kind === 'error') return { choice: UNPARSED, passed: false, call: null };
  const calls = (decision.kind === 'calls' ? decision.calls : []).map((call): Judgement => {
    const tool = offered.find(({ name }) => name === call.name);
    if (!tool) {
      // A hidden tool's name, or a renamed tool's old one, must not count as that tool.
      const isTaken =
        [expect, NO_CALL, UNPARSED].includes(call.name) ||
        tools.some((known) => keyOf(known, tools) === call.name);
      return { choice: isTaken ? `${call.name} (not offered)` : call.name, passed: false, call };
    }
    const choice = keyOfOffered(tool, tools);
    const hasArguments = wanted === undefined || isSubset(wanted, call.arguments);
    return { choice, passed: choice === expect && hasArguments, call };
  });
  return (
    calls.find(({ passed }) => passed) ??
    calls.find(({ choice }) => choice === expect) ??
    calls[0] ?? { choice: NO_CALL, passed: expect === null, call: null }
  );
}
