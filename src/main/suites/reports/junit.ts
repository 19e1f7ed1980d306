import { create } from 'xmlbuilder2';
import { choiceLabel } from '../../../shared/suite/scores.ts';
import { clip, plural } from '../../../shared/text.ts';
import { outcomeText, type CaseReport, type SuiteReport } from './report.ts';

const NAME_LENGTH = 200;

/** xmlbuilder2 leaves alone what looks like an entity, so `&lt;` would come back as `<`. */
const literal = (text: string) => text.replaceAll('&', '&amp;');
const seconds = (ms: number) => (ms / 1000).toFixed(3);

const isWrong = ({ passed, answered }: CaseReport) => passed < answered;
const isUnanswered = ({ answered, samples }: CaseReport) => answered < samples;

/** CI systems track a test by its name, so it has no position in it unless two are alike. */
function uniqueNames(cases: readonly CaseReport[]): string[] {
  const seen = new Map<string, number>();
  return cases.map(({ id, name, prompt }) => {
    const wanted = clip(name ?? (id === undefined ? prompt : `${id}: ${prompt}`), NAME_LENGTH);
    const copy = (seen.get(wanted) ?? 0) + 1;
    seen.set(wanted, copy);
    return copy > 1 ? `${wanted} (${copy})` : wanted;
  });
}

function failureText({ prompt, arguments: wanted, wrongReplies }: CaseReport): string {
  return [
    `Prompt: ${prompt}`,
    ...(wanted ? [`Expected arguments: ${JSON.stringify(wanted)}`] : []),
    ...wrongReplies.map((reply) => `Reply: ${reply}`),
  ].join('\n');
}

/** A wrong choice is a `failure`. A request that got no reply is an `error`. */
export function junitOf(report: SuiteReport): string {
  const { cases, passRate, minPassRate, model } = report;
  const suiteName = literal(clip(report.name, NAME_LENGTH));
  const totals = {
    name: suiteName,
    tests: cases.length,
    failures: cases.filter(isWrong).length,
    errors: cases.filter(isUnanswered).length,
    time: seconds(cases.reduce((total, { durationMs }) => total + durationMs, 0)),
  };
  const document = create({ version: '1.0', encoding: 'UTF-8', invalidCharReplacement: '\uFFFD' });
  const suite = document.ele('testsuites', totals).ele('testsuite', totals);
  const properties = suite.ele('properties');
  for (const [name, value] of Object.entries({ model, passRate, minPassRate })) {
    properties.ele('property', { name, value: literal(String(value)) });
  }
  const names = uniqueNames(cases);
  for (const [index, result] of cases.entries()) {
    const element = suite.ele('testcase', {
      name: literal(names[index] ?? ''),
      classname: suiteName,
      time: seconds(result.durationMs),
    });
    if (isWrong(result)) {
      const message = `Expected ${choiceLabel(result.expect)}, got ${outcomeText(result)}`;
      element
        .ele('failure', { type: 'wrong-choice', message: literal(message) })
        .txt(literal(failureText(result)));
    }
    if (isUnanswered(result)) {
      const message = `No reply to ${plural(result.samples - result.answered, 'request')}`;
      const causes = [...new Set(result.errors)].join('\n') || 'The run ended early.';
      element.ele('error', { type: 'no-reply', message }).txt(literal(causes));
    }
  }
  return `${document.end({ prettyPrint: true })}\n`;
}
