import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { canonicalJson } from '../../shared/catalogue/canonical-json.ts';
import { InputError, messageOf } from '../../shared/errors.ts';
import type { ImportOutcome, ImportProgress } from '../../shared/import/outcome.ts';
import { clip } from '../../shared/text.ts';
import type { TraceEvent } from '../../shared/trace/event.ts';
import { createWriter } from '../capture/create-writer.ts';
import { errorCode } from '../files/text-file.ts';
import { TraceFinder, type Candidate } from './find-traces.ts';
import type { ForeignTrace } from './format.ts';
import { refusalOf } from './refusal.ts';
import { IMPORT_FORMATS } from './registry.ts';
import { SmallTraces } from './small-traces.ts';
import type { ImportSource } from './source.ts';
import type { Saved, Saver } from './trace-saver.ts';

const ID_LENGTH = 16;
const TITLE_LENGTH = 120;
const MAX_LISTED_PROBLEMS = 100;
const PROGRESS_PAUSE_MS = 100;
/** Each model call holds its whole history, so the work grows with the square of a run's length. */
const MAX_RESENT_MESSAGES = 5_000_000;

/** Throw it from `onProgress` to end an import. The traces that are whole by then are kept. */
export class ImportStopped extends Error {}

const isDatabaseFault = (error: unknown) => errorCode(error).startsWith('SQLITE_');

/** The same whatever the file's name, encoding, layout or order of keys. */
function identify(content: readonly unknown[]): { id: string; length: number } {
  const digest = createHash('sha256');
  let length = 0;
  for (const item of content) {
    const text = canonicalJson(item);
    digest.update(text).update('\n');
    length += text.length;
  }
  return { id: digest.digest('hex').slice(0, ID_LENGTH), length };
}

function eventsOf(trace: ForeignTrace, format: string) {
  const events: TraceEvent[] = [];
  let resent = 0;
  const writer = createWriter({
    via: 'file',
    origin: trace.origin ?? format,
    agentName: trace.agentName,
    emit(event) {
      events.push(event);
      if (event.type === 'model.context') resent += event.context.length;
      if (resent <= MAX_RESENT_MESSAGES) return;
      const limit = MAX_RESENT_MESSAGES.toLocaleString('en-US');
      throw new InputError(`its model calls see more than the limit of ${limit} messages in all`);
    },
  });
  trace.write(writer);
  writer.end();
  return { events, title: trace.title || writer.title || trace.fallbackTitle };
}

/** Imports every trace of a file. It blocks, and throws an `InputError` if there is none. */
export function importSource(
  source: ImportSource,
  saver: Saver,
  onProgress: (progress: ImportProgress) => void = () => undefined,
): ImportOutcome {
  const outcome: ImportOutcome = { traces: [], formats: [], problems: [], problemCount: 0 };
  const seen = new Set<string>();
  let toldAt = performance.now();

  function complain(line: number, message: string): void {
    const last = outcome.problems.at(-1);
    if (last?.line === line && last.message === message) return;
    if (++outcome.problemCount <= MAX_LISTED_PROBLEMS) outcome.problems.push({ line, message });
  }

  function attempt(line: number, work: () => void): void {
    try {
      work();
    } catch (error) {
      if (error instanceof ImportStopped || isDatabaseFault(error)) throw error;
      complain(line, clip(messageOf(error), 400).replace(/\.$/, ''));
    }
  }

  const finder = new TraceFinder(source, IMPORT_FORMATS, { complain, attempt });
  let reached = 0;

  function tell(ofTrace?: number): void {
    if (performance.now() - toldAt < PROGRESS_PAUSE_MS) return;
    toldAt = performance.now();
    const read = finder.fraction(ofTrace);
    reached = Math.max(reached, read ?? 0);
    onProgress({ fraction: read === null ? null : reached, traces: seen.size });
  }

  function report(format: string, saved: Saved): void {
    if (seen.has(saved.id)) return;
    seen.add(saved.id);
    outcome.traces.push(saved);
    if (!outcome.formats.includes(format)) outcome.formats.push(format);
  }

  const small = new SmallTraces(saver, { attempt, report });

  function save({ read, content, format, line }: Candidate): void {
    const trace = read();
    if (!trace) return;
    // Traces are stored and reported in the file's order.
    const alone = (work: () => Saved) => {
      small.flush();
      report(format, work());
    };
    if ('events' in trace) return alone(() => saver.saveFile(trace, tell));
    const { id, length } = identify(trace.content ?? content);
    if (saver.hasWhole(id, tell)) return alone(() => ({ id, isNew: false }));
    const { events, title = basename(source.name) } = eventsOf(trace, format);
    if (events.length === 0) return;
    const heading = { id, title: clip(title, TITLE_LENGTH) };
    // A pipe may fall silent, and nothing should wait for its next trace.
    const isTaken = source.size !== null && small.offer({ heading, events, length, format, line });
    if (!isTaken) alone(() => saver.save(heading, events, tell));
  }

  try {
    for (const candidate of finder.traces(tell)) {
      attempt(candidate.line, () => save(candidate));
      tell();
    }
  } catch (error) {
    if (!isDatabaseFault(error)) small.flush();
    throw error;
  }
  small.flush();
  if (seen.size === 0) throw new InputError(refusalOf(source.name, finder, outcome.problems));
  outcome.problems.sort((a, b) => a.line - b.line);
  return outcome;
}
