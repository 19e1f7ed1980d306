import { branchesOf } from '../formats/parameters.ts';
import { isJsonObject, type JsonObject } from '../json.ts';
import type { ToolDefinition } from '../trace/tool.ts';
import type { Problem } from './finding.ts';
import { pathOf, propertyName, type SchemaSpot, type WalkedSchema } from './schema-walk.ts';
import { READ_LENGTH, termsOf } from './terms.ts';
import { listOf, quoted } from './wording.ts';

/** Fewer terms than this cannot say what a tool does and to what. This many need a sentence. */
const MIN_TERMS = 3;
const MIN_SENTENCE_WORDS = 6;
/** A description with this many terms explains itself, in whatever words. */
const SELF_EXPLANATORY_TERMS = 20;
const DOCUMENTED_LENGTH = 8000;

const GUIDANCE =
  /\b(when(ever)?|if|unless|whether|instead|before|after|prefer\w*|use[ds]? (it|this|for|to|only)|(call|invoke) (it|this)|useful|(best|essential|helpful|ideal|good|perfect|suitable|only|not) for|do not|don['’]t|never|such as|for (example|questions|requests)|e\.g)\b/i;
const NOT_ENGLISH =
  /(?![\p{sc=Latin}])\p{L}{2}|\b(el|los|las|del|una|uma|para|les|une|des|pour|dans|der|das|und|eine[nrs]?|für|het|een|della)\b/u;

const WHAT_TO_WRITE =
  'Say what the tool does, what it returns and when to use it, in the words that a request would use.';

function isThin(termCount: number, text: string): boolean {
  if (termCount === MIN_TERMS) return text.split(/\s+/).length < MIN_SENTENCE_WORDS;
  return termCount < MIN_TERMS;
}

export function* descriptionProblems({
  name,
  description = '',
}: ToolDefinition): Iterable<Problem> {
  const text = description.trim();
  const start = description.indexOf(text);
  const whole = { path: ['description'], range: { start, end: start + text.length } };
  if (!/[\p{L}\p{N}]/u.test(text)) {
    yield {
      code: 'missing-description',
      severity: 'error',
      message: 'The tool has no description, so the model has only its name to go by.',
      fix: WHAT_TO_WRITE,
      path: ['description'],
    };
    return;
  }
  const terms = termsOf(text);
  const nameTerms = termsOf(name);
  const opening = text.slice(0, READ_LENGTH);
  const news = [...terms].filter((term) => !nameTerms.has(term));
  if (news.length < terms.size && news.every((term) => term === 'get')) {
    yield {
      code: 'description-repeats-name',
      severity: 'warning',
      message: `The description ${quoted(text)} only repeats the name.`,
      fix: WHAT_TO_WRITE,
      ...whole,
    };
  } else if (isThin(terms.size, opening)) {
    yield {
      code: 'thin-description',
      severity: 'warning',
      message: `The description ${quoted(text)} is too thin to choose the tool by.`,
      fix: WHAT_TO_WRITE,
      ...whole,
    };
  } else if (
    terms.size < SELF_EXPLANATORY_TERMS &&
    !GUIDANCE.test(opening) &&
    !NOT_ENGLISH.test(opening)
  ) {
    yield {
      code: 'no-usage-guidance',
      severity: 'info',
      message: 'The description does not say when to use the tool.',
      fix: 'Add a sentence such as "Use this when the user asks …", and say what the tool is not for.',
      ...whole,
    };
  }
}

const hasDescription = ({ description }: JsonObject) =>
  typeof description === 'string' && description.trim() !== '';

/** Generators put a parameter's text on its union's branch, its items or its definition. */
function isDescribed({ value, schema }: SchemaSpot, { resolve }: WalkedSchema): boolean {
  const leavesNoChoice = value === false || schema.const !== undefined;
  const isReportedAsInvalid = value !== true && !isJsonObject(value);
  if (leavesNoChoice || isReportedAsInvalid) return true;
  return [...branchesOf(schema), schema.allOf, schema.items]
    .flat()
    .filter(isJsonObject)
    .flatMap((part) => [part, typeof part.$ref === 'string' ? resolve(part.$ref) : null])
    .filter(isJsonObject)
    .some(hasDescription);
}

/** The names that a description explains as a docstring does, or sets in quotes. */
function documentedNames(description: string): Set<string | undefined> {
  const entries = description
    .slice(0, DOCUMENTED_LENGTH)
    .matchAll(/^[ \t*-]*(?::param )?([\w.-]+) ?(?:\([^)\n]*\))?:|['"`]([\w.-]+)['"`]/gm);
  return new Set([...entries].map(([, listed, inQuotes]) => listed ?? inQuotes));
}

/** Such as `edits.oldText`, with no more than the nearest parents. */
function dottedName(spot: SchemaSpot): string {
  const names: string[] = [];
  for (let at: SchemaSpot | null = spot; at && names.length < 3; at = at.parent) {
    const name = propertyName(at);
    if (name !== null) names.unshift(name);
  }
  return names.join('.');
}

export function* undescribedParameters(
  { description = '' }: ToolDefinition,
  walked: WalkedSchema,
): Iterable<Problem> {
  const documented = documentedNames(description);
  const bare = walked.spots.filter((spot) => {
    const name = propertyName(spot);
    return (
      name !== null && !spot.isRefinement && !documented.has(name) && !isDescribed(spot, walked)
    );
  });
  const [first] = bare;
  if (!first) return;
  const names = [...new Set(bare.map(dottedName))].map(quoted);
  yield {
    code: 'undescribed-parameter',
    severity: 'warning',
    message:
      names.length === 1
        ? `The parameter ${listOf(names)} has no description.`
        : `The parameters ${listOf(names)} have no description.`,
    fix: 'Describe what the value means and its form or unit, with an example.',
    path: pathOf(first),
  };
}
