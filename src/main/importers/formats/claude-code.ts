import { stringOf, type JsonObject } from '../../../shared/json.ts';
import { textAt } from '../../../shared/spans/values.ts';
import { objectOr } from '../../../shared/wire/values.ts';
import type { GroupedFormat } from '../format.ts';
import { ClaudeSession, type Entry } from './claude-code-session.ts';
import { reportUnreadTimes, timeOf } from './times.ts';

const MESSAGE_TYPE = /^(?:user|assistant)$/;
const WITHOUT_SESSION = /^(?:summary|file-history-snapshot)$/;
const OPENING = /^(?:system|queue-operation|\w+-title|(?:permission-)?mode|agent-\w+|last-prompt)$/;

/** Session files write it one way, and `--output-format stream-json` the other. */
const sessionOf = (record: JsonObject) => textAt(record.sessionId ?? record.session_id);

function entryOf(record: JsonObject): Entry {
  const { type, subtype, uuid, parentUuid, isSidechain, agentId, cwd, version, gitBranch } = record;
  return {
    kind: textAt(type === 'system' ? subtype : type) ?? '',
    id: textAt(uuid),
    parent: textAt(parentUuid),
    at: timeOf(record.timestamp),
    message: objectOr(record.message),
    isSidechain: isSidechain === true,
    agent: textAt(agentId),
    insideCall: textAt(record.parent_tool_use_id),
    resultOfAgent: textAt(objectOr(record.toolUseResult).agentId),
    isInjected: record.isMeta === true || record.isCompactSummary === true,
    isApiError: record.isApiErrorMessage === true,
    about: { session: sessionOf(record), cwd, version, gitBranch },
  };
}

/** Newer versions keep a sub-agent's messages in the lines that report its call's progress. */
function entriesOf(record: JsonObject): Entry[] {
  const data = objectOr(record.data);
  if (record.type === 'progress' && data.type === 'agent_progress') {
    const inner = { ...objectOr(data.message), parent_tool_use_id: record.parentToolUseID };
    return [entryOf({ timestamp: record.timestamp, ...inner })];
  }
  const isMessage = MESSAGE_TYPE.test(stringOf(record.type)) && 'message' in record;
  return isMessage || record.subtype === 'compact_boundary' ? [entryOf(record)] : [];
}

type Piece = Entry | { title: string; isChosen: boolean };

export const claudeCode: GroupedFormat<Piece> = {
  name: 'Claude Code logs',
  recognises: (record) =>
    WITHOUT_SESSION.test(textAt(record.type) ?? '')
      ? 'leafUuid' in record || 'snapshot' in record
      : sessionOf(record) !== undefined &&
        ('parentUuid' in record ||
          (MESSAGE_TYPE.test(textAt(record.type) ?? '') && 'message' in record) ||
          (OPENING.test(textAt(record.type) ?? '') && !('data' in record))),
  alsoOwns: (record) => textAt(record.type) !== undefined && sessionOf(record) !== undefined,
  *split(record, place) {
    const { memory } = place;
    reportUnreadTimes(place, record, 'timestamp');
    const [session, uuid] = [sessionOf(record), textAt(record.uuid)];
    // A summary comes first, and names the line that it sums up to, often one of another file.
    const summary = textAt(record.summary);
    if (summary) memory.set(`summary ${stringOf(record.leafUuid)}`, summary);
    if (!session) return;
    // A resumed session gets a new id, and goes on from the old one's last line.
    const goesOn =
      textAt(record.parentUuid) !== undefined && record.parentUuid === memory.get('line');
    const key = memory.get(`key ${session}`) ?? ((goesOn && memory.get('key')) || session);
    if (uuid) memory.set(`key ${session}`, key).set('key', key).set('line', uuid);
    const title = textAt(record.customTitle ?? record.aiTitle) ?? memory.get(`summary ${uuid}`);
    if (title) yield [key, { title, isChosen: 'customTitle' in record }];
    for (const entry of entriesOf(record)) yield [key, entry];
  },
  assemble(pieces) {
    const titles = pieces.filter((piece) => 'title' in piece);
    const session = new ClaudeSession(pieces.filter((piece) => 'kind' in piece));
    return {
      title: (titles.findLast(({ isChosen }) => isChosen) ?? titles.at(-1))?.title,
      origin: 'Claude Code',
      agentName: 'Claude Code',
      write: (writer) => session.write(writer),
    };
  },
};
