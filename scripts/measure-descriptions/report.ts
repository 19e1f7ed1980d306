import { bestOf } from '../../src/main/suggestions/search.ts';
import { editOf } from '../../src/shared/agent/offer-tools.ts';
import type { CountTokens } from '../../src/shared/agent/token-count.ts';
import type { Case } from '../../src/shared/experiment/plan.ts';
import { resultsOf } from '../../src/shared/experiment/results.ts';
import { NO_CALL } from '../../src/shared/experiment/tool-keys.ts';
import { formatDifference, formatRate } from '../../src/shared/experiment/wording.ts';
import { plural } from '../../src/shared/text.ts';
import { markdownTable } from '../real-model/results.ts';
import type { Measurement, Side } from './measure.ts';

function resultsFor(cases: Case[], sides: Side[]) {
  return resultsOf(
    { cases, arms: sides.map(({ arm }) => arm) },
    sides.flatMap(({ samples }, arm) => samples.map((sample) => ({ ...sample, arm }))),
  );
}

function rateRows(name: string, cases: Case[], sides: Side[], tokensOf: (side: Side) => number) {
  return sides.flatMap((side) =>
    resultsFor(cases, [side]).arms.map(({ passed, answered, rate, unparsed, choices }) => ({
      Cases: name,
      Descriptions: side.arm.label,
      Right: `${passed} of ${answered}`,
      'Rate (95% interval)': rate ? formatRate(rate) : '',
      'No valid call': String(
        unparsed + (choices.find(({ choice }) => choice === NO_CALL)?.count ?? 0),
      ),
      'Description tokens': String(tokensOf(side)),
    })),
  );
}

function changeRows(name: string, cases: Case[], before: Side, after: Side) {
  return resultsFor(cases, [before, after]).comparisons.map((comparison) => ({
    Cases: name,
    Change: `${before.arm.label} → ${after.arm.label.toLowerCase()}`,
    'Difference (95% interval)': comparison.difference
      ? formatDifference(comparison.difference)
      : '',
    Fixed: String(comparison.fixed.length),
    Broken: String(comparison.broken.length),
    Verdict: comparison.verdict,
  }));
}

function searchSummary({ searches, usages }: Measurement): string {
  const candidates = searches.flatMap((search) => search.candidates);
  const kept = searches.filter((search) => bestOf(search.candidates)).map(({ tool }) => tool);
  const total = (field: 'inputTokens' | 'outputTokens') =>
    usages.reduce((sum, usage) => sum + (usage?.[field] ?? 0), 0).toLocaleString('en-US');
  return [
    `The writer proposed ${plural(candidates.length, 'rewrite')}.`,
    `Scored on all search cases: ${candidates.filter(({ score }) => score).length}.`,
    `Kept: ${kept.join(', ') || 'none'}.`,
    `Writing and scoring took ${plural(usages.length, 'request')}, with ${total('inputTokens')} tokens in and ${total('outputTokens')} out.\n`,
  ].join(' ');
}

/** The tables of docs/reference/suggestions.md. */
export function report(measurement: Measurement, countTokens: CountTokens): string {
  const { tools, cases, heldOut, all, held } = measurement;
  const tokensOf = ({ arm }: Side) =>
    tools
      .map((tool) => editOf(tool, arm.edits).description ?? tool.definition.description ?? '')
      .reduce((sum, description) => sum + countTokens(description), 0);
  const [heldName, allName] = [`${heldOut.length} held out`, `All ${cases.length}`];
  return [
    markdownTable([
      ...rateRows(heldName, heldOut, Object.values(held), tokensOf),
      ...rateRows(allName, cases, Object.values(all), tokensOf),
    ]),
    markdownTable([
      ...changeRows(heldName, heldOut, held.degraded, held.suggested),
      ...changeRows(heldName, heldOut, held.original, held.suggested),
      ...changeRows(heldName, heldOut, held.original, held.degraded),
      ...changeRows(allName, cases, all.original, all.degraded),
    ]),
    searchSummary(measurement),
  ].join('\n');
}
