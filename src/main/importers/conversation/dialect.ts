import type { MessageFacts } from '../../../shared/capture/capture-writer.ts';
import type { JsonObject } from '../../../shared/json.ts';
import { textAt } from '../../../shared/spans/values.ts';
import type { Message } from '../../../shared/trace/message.ts';
import type { OfferedTool } from '../../../shared/trace/tool.ts';
import { cutOffBy } from '../../../shared/wire/cut-off.ts';
import { readUsage } from '../../../shared/wire/usage.ts';
import type { WireApi } from '../../../shared/wire/wire.ts';
import { timeOf } from '../formats/times.ts';

/** A message, with what its source knew of the call that gave it. */
export interface Turn {
  message: Message;
  facts?: MessageFacts;
}

/** One way to write a list of messages. `holder` is the object that the list was found in. */
export interface Dialect {
  name: string;
  api?: WireApi;
  /** Whether an item could be one of its messages. */
  isMessage(item: JsonObject): boolean;
  /** Whether no dialect after it in the list could have written this. */
  claims(items: readonly JsonObject[], holder: JsonObject): boolean;
  turns(items: readonly JsonObject[]): Turn[];
  /** The reply in a response's body, if this is one. */
  reply?(body: JsonObject): Turn | null;
  /** For a dialect whose tools are not written as the three APIs write them. */
  tools?(holder: JsonObject): OfferedTool[];
}

/** What a log keeps beside a message's content. */
export function factsIn(item: JsonObject): MessageFacts {
  const finishReason = textAt(item.stop_reason ?? item.finish_reason) ?? null;
  const model = textAt(item.model ?? item.model_name);
  return {
    ...(model && { model }),
    at: timeOf(item.timestamp ?? item.created_at),
    usage: readUsage(item.usage ?? item.token_usage),
    finishReason,
    cutOff: cutOffBy(finishReason ?? ''),
  };
}
