import type { CheckedTool } from './check-tool.ts';
import type { Problem } from './finding.ts';
import { mentions, READ_LENGTH } from './terms.ts';
import { quoted } from './wording.ts';

const MIN_SIMILARITY = 0.65;
/** When one tool has a subject that the other lacks, only a near copy is still confusing. */
const NEAR_COPY = 0.9;
/** A request for something fits any of these, so they tell no two tools apart. */
const READING_VERBS = new Set(['get', 'search']);
const MIN_TERMS = 2;
/** Keeps the work linear in a list of thousands. A shorter list is compared in full. */
const MAX_CANDIDATES = 200;

/** Dice's coefficient: the share of the two descriptions' terms that both have. */
function similarity({ terms: ours }: CheckedTool, { terms: theirs }: CheckedTool): number {
  let shared = 0;
  for (const term of ours) if (theirs.has(term)) shared++;
  return (2 * shared) / (ours.size + theirs.size);
}

/** As "title" is in `update_title` when the other tool is `update_body`. */
function hasOwnSubject(tool: CheckedTool, other: CheckedTool): boolean {
  return [...tool.nameTerms].some(
    (term) => tool.terms.has(term) && !other.terms.has(term) && !READING_VERBS.has(term),
  );
}

/** A name that is one plain word, such as "search", is in many texts by chance. */
function pointsTo({ description }: CheckedTool, { name }: CheckedTool): boolean {
  const spellings = /^\p{Ll}+$/u.test(name)
    ? [`\`${name}\``, `${name} tool`, `use ${name}`]
    : [name];
  return spellings.some((spelling) => mentions(description.slice(0, READ_LENGTH), spelling));
}

function areToldApart(tool: CheckedTool, other: CheckedTool, score: number): boolean {
  if (tool.description === other.description) return false;
  const [ours, theirs] = [hasOwnSubject(tool, other), hasOwnSubject(other, tool)];
  return (
    (score < NEAR_COPY ? ours || theirs : ours && theirs) ||
    pointsTo(tool, other) ||
    pointsTo(other, tool)
  );
}

/** Those that share the tool's rarest terms. */
function candidatesFor(tool: CheckedTool, users: Map<string, CheckedTool[]>): Set<CheckedTool> {
  const lists = [...tool.terms].map((term) => users.get(term) ?? []);
  // A tool that has none of these shares too few terms to be similar enough.
  const telling = Math.floor(lists.length * (1 - MIN_SIMILARITY / (2 - MIN_SIMILARITY))) + 1;
  const candidates = new Set<CheckedTool>();
  for (const list of lists.toSorted((a, b) => a.length - b.length).slice(0, telling)) {
    for (const other of list) {
      if (other.name !== tool.name) candidates.add(other);
      if (candidates.size === MAX_CANDIDATES) return candidates;
    }
  }
  return candidates;
}

/** Each tool's overlap with the one that is most like it. */
export function overlapsAmong(tools: readonly CheckedTool[]): Map<CheckedTool, Problem> {
  // Tools of one name are reported as that.
  const distinct = [...new Map(tools.toReversed().map((tool) => [tool.name, tool])).values()];
  const described = distinct.filter(({ terms }) => terms.size >= MIN_TERMS).toReversed();
  const users = new Map<string, CheckedTool[]>();
  for (const tool of described) {
    for (const term of tool.terms) {
      if (!users.has(term)) users.set(term, []);
      users.get(term)?.push(tool);
    }
  }

  const overlaps = new Map<CheckedTool, Problem>();
  for (const tool of described) {
    const closest = [...candidatesFor(tool, users)]
      .map((other) => ({ other, score: similarity(tool, other) }))
      .filter(({ score }) => score >= MIN_SIMILARITY)
      .toSorted((a, b) => b.score - a.score)
      .find(({ other, score }) => !areToldApart(tool, other, score));
    if (!closest) continue;
    const { other, score } = closest;
    const extent =
      tool.description === other.description
        ? 'are the same'
        : `share ${Math.round(score * 100)}% of their key words`;
    overlaps.set(tool, {
      code: 'overlapping-descriptions',
      severity: 'warning',
      message: `The descriptions of ${quoted(tool.name)} and ${quoted(other.name)} ${extent}, and neither says which to choose.`,
      fix: 'Say in each when to use the other, by name. If they do one job, hide one.',
      path: ['description'],
      other: other.name,
    });
  }
  return overlaps;
}
