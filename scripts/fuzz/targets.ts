import { readFileSync } from 'node:fs';
import { importSource } from '../../src/main/importers/import-source.ts';
import { TraceSaver, type Saver } from '../../src/main/importers/trace-saver.ts';
import { installPath } from '../../src/main/install-paths.ts';
import { ADAPTERS } from '../../src/main/models/adapters.ts';
import { AttemptFailure } from '../../src/main/models/http/failure.ts';
import { readResponse } from '../../src/main/models/http/read-response.ts';
import { openOperations } from '../../src/main/store/operations.ts';
import { parseTraceBytes } from '../../src/main/store/transfer.ts';
import { readCases } from '../../src/main/suites/import/read-cases.ts';
import { Session } from '../../src/main/tap/session.ts';
import type { TapStore } from '../../src/main/tap/tap-store.ts';
import { ToolEditor } from '../../src/main/tap/tool-editor.ts';
import { InputError } from '../../src/shared/errors.ts';
import type { ModelReply } from '../../src/shared/formats/format.ts';
import { FORMATS, type FormatId } from '../../src/shared/formats/registry.ts';
import type { TraceEvent } from '../../src/shared/trace/event.ts';
import { textMessage } from '../../src/shared/trace/message.ts';
import { readTools } from '../../src/shared/wire/read-tools.ts';
import { WIRE_APIS, type WireApi } from '../../src/shared/wire/wire.ts';
import type { Dice } from './dice.ts';
import { follow, followWriter } from './follow.ts';
import { otlpTargets } from './otlp-targets.ts';
import { CASE_FILES, CONVERSATION_FILES } from './samples/conversations.ts';
import { SESSIONS } from './samples/frames.ts';
import { bodySamples, REACT_REPLIES, STRUCTURED_REPLIES } from './samples/replies.ts';
import { asDocument, TOOL, type Sample } from './samples/sample.ts';
import { SPAN_FILES } from './samples/span-files.ts';

export interface Target {
  name: string;
  /** Of every 1,000 inputs. The dearer targets get fewer. */
  share: number;
  samples: readonly Sample[];
  /** Returns if the input was taken, and throws an `InputError` if it was refused. */
  read(bytes: Buffer<ArrayBuffer>, dice: Dice): unknown;
}

/** With no pattern or reference, since a check against those starts a thread to time it. */
const TOOLS = readTools([
  { ...TOOL, parameters: { required: ['city'], properties: { city: { type: 'string' } } } },
]);
const CONTEXT = [textMessage('user', 'Oslo?')];

/** A reader must not care where its input is cut. */
function inPieces(bytes: Buffer, dice: Dice): Buffer[] {
  const cut = dice.below(bytes.length);
  return [bytes.subarray(0, cut), bytes.subarray(cut)];
}

function followReply(reply: ModelReply, format: FormatId, dice: Dice): void {
  const decision = FORMATS[format].parse(reply, [TOOL]);
  // Most replies come to the same few decisions, and folding costs ten times as much as parsing.
  if (dice.chance(0.25)) {
    followWriter((writer) =>
      writer.endModelCall(writer.beginModelCall({ context: CONTEXT, tools: TOOLS, format }), reply),
    );
  }
  if (decision.kind === 'error') throw new InputError('The reply holds no decision.');
}

const textReader = (format: FormatId) => (bytes: Buffer, dice: Dice) => {
  const message = textMessage('assistant', bytes.toString());
  followReply(
    { message, finishReason: 'stop', cutOff: null, usage: null, notes: [] },
    format,
    dice,
  );
};

const bodyReader = (api: WireApi) => async (bytes: Buffer, dice: Dice) => {
  const reader = ADAPTERS[api].reader([TOOL.name], () => undefined);
  const reply = await readResponse(inPieces(bytes, dice).map(String), reader).catch((error) => {
    throw error instanceof AttemptFailure ? new InputError(error.message) : error;
  });
  followReply(reply, 'tools', dice);
};

function kept({ id }: { id: string }, events: Iterable<TraceEvent>) {
  follow(events);
  return { id, isNew: true };
}

const memorySaver: Saver = {
  saveSome: (traces) => traces.map(({ heading, events }) => kept(heading, events)),
  hasWhole: () => false,
  save: kept,
  saveFile: ({ trace, events }) => kept(trace, events),
};

function importBytes(bytes: Buffer, dice: Dice, saver = memorySaver) {
  return importSource({ name: 'file', size: bytes.length, chunks: inPieces(bytes, dice) }, saver);
}

async function tap(bytes: Buffer): Promise<void> {
  const [events, faults]: [TraceEvent[], unknown[]] = [[], []];
  const store: Pick<TapStore, 'create' | 'append' | 'fault'> = {
    create: async () => 'trace',
    append: async (_id, fresh) => void events.push(...fresh),
    fault: (error) => faults.push(error),
  };
  const editor = new ToolEditor({ weather: { name: 'sky', parameters: { city: 'A town.' } } });
  const session = new Session({ store: store as TapStore, editor, name: undefined }, 'server');
  for (const frame of bytes.toString().split('\n')) {
    if (/"result"|"error"|\/progress/.test(frame)) session.fromServer(editor.forClient(frame));
    else session.fromClient(editor.forServer(frame));
  }
  await session.end();
  if (faults.length > 0) throw faults[0];
  if (events.length === 0) throw new InputError('The frames hold no step.');
  follow(events);
}

/** A recorded run, without the deltas and raw bodies that are most of its size. */
function traceFile(name: string): Sample {
  const file = JSON.parse(readFileSync(installPath('resources', 'samples', name), 'utf8'));
  const events = file.events.filter(({ type }: TraceEvent) => !/^(http|mcp)\.|delta$/.test(type));
  const contents = new Map<string, unknown>();
  (function keepUsed(value: unknown) {
    for (const [ref] of JSON.stringify(value).matchAll(/[\w-]{16,}/g)) {
      if (contents.has(ref) || !Object.hasOwn(file.contents, ref)) continue;
      contents.set(ref, file.contents[ref]);
      keepUsed(file.contents[ref]);
    }
  })(events);
  return asDocument({ ...file, events, contents: Object.fromEntries(contents) });
}

/** `home` is a scratch data folder, for the inputs that go all the way into the database. */
export function openTargets(home: string): Target[] {
  const [store, saver] = [openOperations(home), new TraceSaver(home)];
  const traceFiles = ['umbrella-tools.loopscope', 'umbrella-structured.loopscope'].map(traceFile);
  const files = [...CONVERSATION_FILES, ...SPAN_FILES];
  return [
    { name: 'ReAct text', share: 290, samples: REACT_REPLIES, read: textReader('react') },
    {
      name: 'structured text',
      share: 240,
      samples: STRUCTURED_REPLIES,
      read: textReader('structured'),
    },
    ...WIRE_APIS.map((api) => ({
      name: `${api} replies`,
      share: 90,
      samples: bodySamples(api),
      read: bodyReader(api),
    })),
    { name: 'imports', share: 80, samples: files, read: importBytes },
    {
      name: 'imports, stored',
      share: 2,
      samples: [...files, ...traceFiles],
      read(bytes, dice) {
        for (const { id } of importBytes(bytes, dice, saver).traces) {
          store.report(id);
          // What was stored must come back in.
          follow(parseTraceBytes(Buffer.from(store.export(id).text), 'the export').events);
        }
      },
    },
    ...otlpTargets(home),
    {
      name: 'trace files',
      share: 12,
      samples: traceFiles,
      read: (bytes) => follow(parseTraceBytes(bytes, 'file').events),
    },
    { name: 'tap frames', share: 30, samples: SESSIONS, read: tap },
    {
      name: 'suite cases',
      share: 20,
      samples: CASE_FILES,
      read: (bytes) => readCases(bytes, 'file'),
    },
  ];
}
