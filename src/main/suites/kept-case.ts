import { InputError } from '../../shared/errors.ts';
import type { Context } from '../../shared/experiment/plan.ts';
import { rewordHistory } from '../../shared/experiment/reword-history.ts';
import { FORMATS } from '../../shared/formats/registry.ts';
import { describeIssues } from '../../shared/issues.ts';
import { suiteCaseSchema, type SuiteCase } from '../../shared/suite/suite.ts';
import { requestBody } from '../models/chat/request-body.ts';

/**
 * A model call's context as a case. The system prompt and the tools are left out, and earlier calls
 * name tools as their servers do, so that the case tests the agent as it will be.
 */
export function keptCase(
  { history, writtenBy, calledAs }: Context,
  wanted: Pick<SuiteCase, 'expect' | 'arguments'>,
): SuiteCase {
  const keys = new Map(calledAs);
  const request = FORMATS.tools.render({
    system: undefined,
    template: undefined,
    tools: [],
    history: rewordHistory(history, {
      from: writtenBy.format,
      to: 'tools',
      isSameModel: true,
      rename: (name) => keys.get(name) ?? name,
    }),
  });
  const { messages } = requestBody(request, { name: '', stream: false, params: {} });
  const [first] = messages;
  const isPrompt = messages.length === 1 && first?.role === 'user' && !Array.isArray(first.content);
  const parsed = suiteCaseSchema.safeParse({
    ...(isPrompt ? { prompt: first.content } : { messages }),
    expect: wanted.expect,
    ...(wanted.arguments && { arguments: wanted.arguments }),
  });
  if (!parsed.success) {
    throw new InputError(`This step cannot be kept: ${describeIssues(parsed.error)}.`);
  }
  return parsed.data;
}
