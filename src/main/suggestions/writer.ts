import { modelLabel, type Agent } from '../../shared/agent/agent.ts';
import { InputError, messageOf } from '../../shared/errors.ts';
import type { WriterReply } from '../../shared/suggestion/read-candidate.ts';
import { whyCannotWrite } from '../../shared/suggestion/task.ts';
import { WRITER_ROLE } from '../../shared/suggestion/writer-prompt.ts';
import type { Usage } from '../../shared/trace/event.ts';
import { textMessage, textOf } from '../../shared/trace/message.ts';
import { resolveAgent } from '../agent/resolve-agent.ts';
import { askAside, modelOf } from '../models/create-model.ts';
import { Masker } from '../secrets/masker.ts';
import type { Variables } from '../secrets/variables.ts';

export interface Written extends WriterReply {
  usage: Usage | null;
}

export interface Writer {
  label: string;
  /** Rejects when cancelled, or with an error whose message is fit for the user. */
  write(prompt: string, signal: AbortSignal): Promise<Written>;
}

export type WriterSettings = Pick<Agent, 'model' | 'timeouts'>;

/**
 * Throws an `InputError` for a model that cannot write, or a key or address that cannot be used.
 * The writer may be another provider's model, so `secrets` are kept from it.
 */
export function createWriter(
  { model: settings, timeouts }: WriterSettings,
  variables: Variables,
  secrets: readonly string[] = [],
): Writer {
  const refusal = whyCannotWrite(settings);
  if (refusal) throw new InputError(refusal);
  const resolved = resolveAgent({ model: settings, timeouts }, variables);
  const masker = new Masker([...secrets, ...resolved.secrets]);
  const model = modelOf(resolved, 'tools');
  return {
    label: modelLabel(settings),
    async write(prompt, signal) {
      const messages = [
        textMessage('system', WRITER_ROLE),
        textMessage('user', masker.text(prompt)),
      ];
      try {
        const { message, cutOff, usage } = await askAside(model, { messages, tools: [] }, signal);
        return { text: masker.text(textOf(message.parts)), isCutOff: cutOff !== null, usage };
      } catch (error) {
        signal.throwIfAborted();
        throw new Error(`The writer's request failed. ${masker.text(messageOf(error))}`);
      }
    },
  };
}
