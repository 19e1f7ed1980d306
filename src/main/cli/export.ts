import { realpath } from 'node:fs/promises';
import { InputError } from '../../shared/errors.ts';
import { previewSummary, type RedactionPreview } from '../../shared/export/redaction.ts';
import { dataFolder } from '../data-folder.ts';
import { sendExport, writeExport } from '../exporters/export-trace.ts';
import type { ExportSource } from '../exporters/exporter.ts';
import { surveyTrace } from '../exporters/redaction/survey.ts';
import { openSource } from '../exporters/source.ts';
import { writeTextFile } from '../files/text-file.ts';
import { databasePath } from '../store/database.ts';
import { withProgress } from './progress.ts';
import { print, printable, printJson, styled, tell } from './terminal.ts';
import { withStore } from './with-store.ts';

export interface ExportOptions {
  output?: string;
  as: string;
  call?: number;
  to?: string;
  header?: string[];
  redact?: boolean;
  pattern?: string[];
  preview?: boolean;
  json?: boolean;
}

function checkUsage({ output, to, header, preview, json }: ExportOptions): void {
  if (output === undefined && to === undefined && !preview) {
    throw new InputError('Say where it goes: -o FILE (--output), or --to URL.');
  }
  if (header && to === undefined) throw new InputError('--header goes with --to URL.');
  if (output === '-' && json) throw new InputError('--json and "-o -" both need standard output.');
}

/** Any other file is replaced, as by a shell's `>`. This one holds every trace. */
async function refuseDatabase(output: string): Promise<void> {
  const [target, database] = await Promise.all(
    [output, databasePath(dataFolder())].map((path) => realpath(path).catch(() => path)),
  );
  if (['', '-wal', '-shm'].some((suffix) => target === `${database}${suffix}`)) {
    throw new InputError(`Cannot write ${output}: it is Loopscope's database.`);
  }
}

/** Resolves to the fields that `--json` adds, and to what is said without it. */
async function deliver(source: ExportSource, options: ExportOptions) {
  const { output = '-', as, call, to, header: headers = [] } = options;
  if (to !== undefined) {
    const message = await withProgress('Sending', () =>
      sendExport(source, as, { url: to, headers }),
    );
    return { fields: { sent: message }, message };
  }
  const { text } = await withProgress('Exporting', () => writeExport(source, as, call));
  if (output === '-') {
    process.stdout.write(process.stdout.isTTY ? printable(text) : text);
    return { fields: {} };
  }
  await refuseDatabase(output);
  await writeTextFile(output, text);
  return { fields: { file: output }, message: `Wrote ${output}` };
}

function printPreview(preview: RedactionPreview): void {
  for (const { rule, hint, place, before, after } of preview.values) {
    print(`${styled('bold', rule)}  ${styled('dim', place)}`);
    print(`  ${printable(before)}${styled('inverse', `[${hint}]`)}${printable(after)}`);
  }
}

export function exportTrace(prefix: string, options: ExportOptions): Promise<void> {
  checkUsage(options);
  const { pattern: patterns = [], json } = options;
  const redacts = options.redact || patterns.length > 0;
  return withStore(async (store) => {
    const { id } = await store.getByPrefix(prefix);
    const { source, preview } = await withProgress('Reading the trace', async () =>
      options.preview
        ? { source: null, preview: (await surveyTrace(store, id, { patterns })).preview }
        : await openSource(store, id, redacts ? { patterns } : undefined),
    );
    const delivered = source && (await deliver(source, options));
    for (const pattern of preview?.unmatched ?? []) tell(printable(`Nothing matches ${pattern}`));
    if (json) return printJson({ id, ...delivered?.fields, redacted: preview });
    if (preview && options.preview) printPreview(preview);
    if (preview) tell(previewSummary(preview));
    if (delivered?.message) tell(printable(delivered.message));
  });
}
