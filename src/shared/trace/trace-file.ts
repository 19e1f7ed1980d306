import { z } from 'zod';
import { InputError, messageOf } from '../errors.ts';
import { describeIssues } from '../issues.ts';
import { isJsonObject, jsonObjectSchema } from '../json.ts';
import { EventChecker } from './event-checker.ts';
import type { TraceEvent } from './event.ts';
import { remarksOf, remarksSchema } from './remarks.ts';
import { Unpacker } from './unpacking.ts';

export const TRACE_FILE_FORMAT = 'loopscope-trace';
export const TRACE_FILE_VERSION = 1;
export const TRACE_FILE_EXTENSION = '.loopscope';
export const MAX_TRACE_FILE_BYTES = 256 * 1024 * 1024;

const headingSchema = z.object({
  id: z.string().regex(/^[\w-]{1,64}$/),
  title: z.string(),
  rerunOf: z.string().nullable(),
  ...remarksSchema.shape,
});

const traceFileSchema = z.object({
  version: z.literal(TRACE_FILE_VERSION),
  trace: headingSchema,
  events: z.array(z.unknown()),
  contents: jsonObjectSchema,
});

export type TraceHeading = z.infer<typeof headingSchema>;

export interface TraceFile {
  trace: TraceHeading;
  /** Unpacked one at a time, since all of them at once can be far larger than the file. */
  events: Iterable<TraceEvent>;
}

/** One event or content a line, so that the file diffs well. Both are given as JSON texts. */
export function writeTraceFile(
  { id, title, rerunOf, note, tags }: TraceHeading,
  packedEvents: readonly string[],
  contents: readonly { ref: string; json: string }[],
): string {
  return [
    `{"format":"${TRACE_FILE_FORMAT}","version":${TRACE_FILE_VERSION},`,
    `"trace":${JSON.stringify({ id, title, rerunOf, ...remarksOf({ note, tags }) })},`,
    '"events":[',
    packedEvents.join(',\n'),
    '],',
    '"contents":{',
    contents.map(({ ref, json }) => `"${ref}":${json}`).join(',\n'),
    '}}\n',
  ].join('\n');
}

function* unpackEvents(file: z.infer<typeof traceFileSchema>, name: string): Iterable<TraceEvent> {
  const contents = new Map(Object.entries(file.contents));
  const getContent = (ref: string) => {
    if (!contents.has(ref)) throw new Error(`the content ${ref} is missing`);
    return JSON.stringify(contents.get(ref));
  };
  const [checker, unpacker] = [new EventChecker(), new Unpacker(getContent)];
  const unpack = (packed: unknown, index: number) => {
    try {
      return checker.check(unpacker.event(JSON.stringify(packed)));
    } catch (error) {
      const cause = error instanceof z.ZodError ? describeIssues(error) : messageOf(error);
      throw new InputError(`${name} is damaged: event ${index + 1}: ${cause}.`);
    }
  };
  for (const [index, packed] of file.events.entries()) yield unpack(packed, index);
}

export function readTraceFile(value: unknown, name: string): TraceFile {
  if (!isJsonObject(value) || value.format !== TRACE_FILE_FORMAT) {
    throw new InputError(
      `${name} is not a Loopscope trace file. Loopscope imports what "loopscope export" writes.`,
    );
  }
  if (typeof value.version === 'number' && value.version > TRACE_FILE_VERSION) {
    throw new InputError(
      `${name} was written by a newer Loopscope (trace file version ${value.version}; this one ` +
        `reads up to ${TRACE_FILE_VERSION}). Update Loopscope to open it.`,
    );
  }
  const parsed = traceFileSchema.safeParse(value);
  if (!parsed.success) throw new InputError(`${name} is damaged: ${describeIssues(parsed.error)}.`);
  return { trace: parsed.data.trace, events: unpackEvents(parsed.data, name) };
}
