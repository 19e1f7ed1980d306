import { groupBy } from '../group-by.ts';
import { plural } from '../text.ts';
import { WHOLE_LIST, type LintFinding } from './finding.ts';
import { listOf, visible } from './wording.ts';

/** On more tools than this, one of the habits below is the author's style, and is said once. */
const MAX_REPEATS = 10;

const HABITS = new Map([
  ['no-usage-guidance', { fault: 'do not say when to use them' }],
  ['missing-annotations', { fault: 'have no annotations, so clients treat them as destructive' }],
  [
    'name-not-snake-case',
    { fault: 'are not named in snake_case', fix: 'Join lower-case words with underscores.' },
  ],
]);

function withoutMirrors(findings: readonly LintFinding[]): LintFinding[] {
  const seen = new Set<string>();
  return findings.filter(({ code, tool, other }) => {
    if (other === undefined) return true;
    seen.add(JSON.stringify([code, tool, other]));
    return !seen.has(JSON.stringify([code, other, tool]));
  });
}

/** For a report on a whole list: each pair once, and each habit once. */
export function summarise(findings: readonly LintFinding[]): LintFinding[] {
  const habits = [...HABITS].flatMap(([code, { fault, fix }]): LintFinding[] => {
    const repeats = findings.filter((finding) => finding.code === code);
    const [first] = repeats;
    if (!first || repeats.length <= MAX_REPEATS) return [];
    const names = listOf(repeats.map(({ tool }) => visible(tool)));
    const message = `${plural(repeats.length, 'tool')} ${fault}: ${names}.`;
    const { severity } = first;
    return [{ tool: WHOLE_LIST, code, severity, message, fix: fix ?? first.fix, path: [] }];
  });
  const rest = withoutMirrors(findings).filter(
    (finding) => !habits.some(({ code }) => code === finding.code),
  );
  return [...groupByTool([...rest, ...habits]).values()].flat();
}

/** In order of first appearance, with the whole list's first. */
export function groupByTool(findings: readonly LintFinding[]): Map<string, LintFinding[]> {
  const groups = groupBy(findings, ({ tool }) => tool);
  const ofList = groups.get(WHOLE_LIST);
  return ofList ? new Map([[WHOLE_LIST, ofList], ...groups]) : groups;
}
