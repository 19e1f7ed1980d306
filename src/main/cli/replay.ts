import { existsSync } from 'node:fs';
import { plural } from '../../shared/text.ts';
import type { Recorded } from '../../shared/trace/event.ts';
import { foldTrace } from '../../shared/trace/fold.ts';
import { buildReport } from '../../shared/trace/report.ts';
import { MAX_TRACE_FILE_BYTES, type TraceHeading } from '../../shared/trace/trace-file.ts';
import { readBytes } from '../files/text-file.ts';
import { readPresentAgent } from '../replay/present-agent.ts';
import { readRecording, recordingIn } from '../replay/read-recording.ts';
import { replay } from '../replay/replay.ts';
import { Variables } from '../secrets/variables.ts';
import { parseTraceBytes } from '../store/transfer.ts';
import { withProgress } from './progress.ts';
import { print, printable, printJson, styled } from './terminal.ts';
import { withStore } from './with-store.ts';

export interface ReplayOptions {
  agent?: string;
  json?: boolean;
}

/** A file is read and not imported, so a replay in CI needs no data folder. */
async function readSource(source: string): Promise<{ trace: TraceHeading; events: Recorded[] }> {
  if (/^[\w-]+$/.test(source) && !existsSync(source)) {
    return withStore(async (store) => {
      const trace = await store.getByPrefix(source);
      return { trace, events: await readRecording(store, trace.id) };
    });
  }
  const file = parseTraceBytes(await readBytes(source, MAX_TRACE_FILE_BYTES), source);
  return { trace: file.trace, events: recordingIn(file.events) };
}

function diffText(diff: string): string {
  const lines = diff.trimEnd().split('\n');
  return lines
    .map((line) => {
      if (line.startsWith('+')) return styled('green', line);
      return line.startsWith('-') ? styled('red', line) : printable(line);
    })
    .join('\n');
}

export async function replayTrace(source: string, options: ReplayOptions): Promise<void> {
  const recording = await readSource(source);
  const present =
    options.agent === undefined ? null : await readPresentAgent(options.agent, new Variables());
  const { result, events } = await withProgress('Replaying', () =>
    replay(recording.events, present),
  );
  const { divergence, matchedCalls } = result;
  if (divergence) process.exitCode = 1;

  if (options.json) {
    const { steps, totals } = foldTrace(events);
    const { id, title, rerunOf } = recording.trace;
    const heading = { id, title, rerunOf, source: 'import', agentPath: null, addedAt: 0 } as const;
    printJson({ ...buildReport({ ...totals, ...heading }, steps, events), ...result });
  } else if (divergence) {
    print(`${styled('red', '✗')} ${printable(divergence.message)}\n\n${diffText(divergence.diff)}`);
  } else {
    print(`${styled('green', '✓')} No divergence: ${plural(matchedCalls, 'request')} as recorded.`);
  }
}
