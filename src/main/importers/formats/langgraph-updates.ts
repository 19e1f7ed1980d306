import { isJsonObject, type JsonObject } from '../../../shared/json.ts';
import { bareMessage } from '../../../shared/spans/read-message.ts';
import { textAt } from '../../../shared/spans/values.ts';
import { objectsIn } from '../../../shared/wire/values.ts';
import { traceOfMessages } from '../conversation/conversation-format.ts';
import type { GroupedFormat } from '../format.ts';
import { langchainMessages } from './langchain-messages.ts';

/** These nodes report that they ran, though they add no message. */
const SILENT_NODE = /^__(?:interrupt|metadata)__$|\.(?:before|after)_(?:agent|model)$/;
const OPENING_TYPE = /^(?:system|human)/i;

const messagesIn = (record: JsonObject): JsonObject[] =>
  Object.values(record).flatMap((update) =>
    objectsIn(update).flatMap((each) => objectsIn(each.messages)),
  );

function isUpdate(record: JsonObject): boolean {
  const nodes = Object.entries(record);
  const isNode = ([name, update]: [string, unknown]) => {
    const messages = messagesIn({ update });
    if (messages.length > 0) return messages.every(langchainMessages.isMessage);
    return SILENT_NODE.test(name) || (update === null && nodes.length === 1);
  };
  return nodes.length > 0 && nodes.every(isNode);
}

/** A list that starts with a question is a whole state, such as `{"values": {"messages": []}}`. */
const goesOn = ([first]: JsonObject[]) =>
  isJsonObject(first) && !OPENING_TYPE.test(textAt(bareMessage(first).type) ?? '');

/** What `graph.stream(stream_mode="updates")` gives: each record has one node's new messages. */
export const langGraphUpdates: GroupedFormat<JsonObject> = {
  name: 'LangGraph updates',
  recognises: (record) =>
    isUpdate(record) &&
    (goesOn(messagesIn(record)) || Object.keys(record).some((name) => SILENT_NODE.test(name))),
  alsoOwns: (record) => isUpdate(record) && messagesIn(record).length <= 1,
  split: (record) => messagesIn(record).map((message) => ['', message]),
  assemble(messages) {
    // As in the graph's state, a message replaces an earlier one with the same id.
    const byId = new Map(messages.map((each) => [textAt(bareMessage(each).id) ?? each, each]));
    return traceOfMessages(langchainMessages, [...byId.values()]);
  },
};
