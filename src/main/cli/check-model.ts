import { modelLabel } from '../../shared/agent/agent.ts';
import { InputError, messageOf } from '../../shared/errors.ts';
import { FORMATS } from '../../shared/formats/registry.ts';
import {
  CHECKED_FORMATS,
  NOT_PROMISING,
  OUTCOME_LABELS,
  passedIn,
  PROBE_LABELS,
  recommend,
  type Evidence,
  type ProbeResult,
} from '../../shared/model-check/model-check.ts';
import { clip } from '../../shared/text.ts';
import { readAgentFile } from '../agent/agent-file.ts';
import { resolveAgent } from '../agent/resolve-agent.ts';
import { probeModel } from '../models/check/probe-model.ts';
import { Variables } from '../secrets/variables.ts';
import { withProgress } from './progress.ts';
import { print, printable, printJson, styled, tell } from './terminal.ts';

function probeLines({ probe, outcome, reply, detail }: ProbeResult): string[] {
  const head = `  ${PROBE_LABELS[probe].padEnd(19)}${OUTCOME_LABELS[outcome].padEnd(12)}`;
  const said = [clip(reply, 100), detail].filter(Boolean).map(printable);
  return said.length === 0
    ? [head]
    : said.map((line, index) => (index === 0 ? head : ' '.repeat(head.length)) + line);
}

export async function checkModel(path: string, { json }: { json?: boolean }): Promise<void> {
  const { model, timeouts } = (await readAgentFile(path)).agent;
  const resolved = resolveAgent({ model, timeouts }, new Variables());
  const label = modelLabel(model);
  const evidence: Evidence = { tools: [], structured: [], react: [] };
  try {
    for (const format of CHECKED_FORMATS) {
      tell(printable(`Trying ${label} with ${FORMATS[format].label}.`));
      evidence[format] = await withProgress('Waiting for the model', () =>
        probeModel(resolved, format, new AbortController().signal),
      );
    }
  } catch (error) {
    if (error instanceof InputError) throw error;
    tell(printable(`loopscope: ${messageOf(error)}`));
    if (json) printJson({ model: label, format: null, problem: messageOf(error) });
    process.exitCode = 1;
    return;
  }
  const advice = recommend(evidence);
  if (json) return printJson({ model: label, ...advice, evidence });
  for (const format of CHECKED_FORMATS) {
    const results = evidence[format];
    const score = `${passedIn(results)} of ${results.length}`;
    print(`\n${styled('bold', FORMATS[format].label)}: ${score}`);
    print(results.flatMap(probeLines).join('\n'));
  }
  print(`\n${styled('bold', `Recommended: "format": "${advice.format}"`)}`);
  print([...advice.reasons, ...(advice.isPromising ? [] : [NOT_PROMISING])].join(' '));
}
