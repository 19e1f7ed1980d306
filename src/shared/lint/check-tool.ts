import { UNKNOWN_SERVER } from '../catalogue/entries.ts';
import type { ToolDefinition } from '../trace/tool.ts';
import { annotationProblems } from './annotation-rules.ts';
import { descriptionProblems, undescribedParameters } from './description-rules.ts';
import type { Problem } from './finding.ts';
import { invisibleCharacters } from './invisible-rules.ts';
import { nameProblems } from './name-rules.ts';
import * as provider from './provider-rules.ts';
import * as schema from './schema-rules.ts';
import { walkSchema } from './schema-walk.ts';
import { termsOf } from './terms.ts';
import { strandedArgsSection } from '../tool-files/args-section.ts';

export const MAX_PROBLEMS_OF_A_RULE = 20;

const INPUT_SCHEMA_RULES = [
  schema.rootType,
  schema.invalidKeywords,
  schema.brokenReferences,
  schema.impossibleValues,
  schema.deepNesting,
  provider.rootKeywords,
  provider.arraysWithoutItems,
  provider.objectsWithoutProperties,
  provider.propertyNames,
  provider.undeclaredRequired,
  provider.references,
];

export interface ToolContext {
  server?: string;
  /** False for OpenAI's and Anthropic's forms, which have no place for annotations. A captured tool came in one. */
  isMcp?: boolean;
  /** OpenAI's `strict`. */
  strict?: boolean;
}

/** What is known of a tool before it is compared with others. */
export interface CheckedTool {
  name: string;
  description: string;
  server: string | undefined;
  terms: ReadonlySet<string>;
  nameTerms: ReadonlySet<string>;
  problems: readonly Problem[];
}

/** Stops the rule early, since a generated schema can repeat one fault without end. */
function firstOf(problems: Iterable<Problem>): Problem[] {
  const kept: Problem[] = [];
  for (const problem of problems) {
    if (kept.length + 1 < MAX_PROBLEMS_OF_A_RULE) kept.push(problem);
    else return [...kept, { ...problem, message: `${problem.message} Any more are not listed.` }];
  }
  return kept;
}

export function checkTool(
  definition: ToolDefinition,
  { server, isMcp = server !== UNKNOWN_SERVER, strict }: ToolContext = {},
): CheckedTool {
  const { name, description = '', inputSchema, outputSchema = {} } = definition;
  const input = walkSchema(inputSchema, 'inputSchema');
  const output = walkSchema(outputSchema, 'outputSchema');
  const problems = [
    nameProblems(definition),
    descriptionProblems(definition),
    invisibleCharacters(definition, input),
    undescribedParameters(definition, input),
    strandedArgsSection(definition),
    ...INPUT_SCHEMA_RULES.map((rule) => rule(input)),
    strict ? provider.strictMode(input) : [],
    strict === undefined ? provider.strictModeNote(input) : [],
    schema.invalidKeywords(output),
    schema.brokenReferences(output),
    isMcp ? annotationProblems(definition) : [],
  ].flatMap(firstOf);
  const terms = termsOf(description);
  return { name, description, server, terms, nameTerms: termsOf(name), problems };
}
