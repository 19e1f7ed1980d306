import type { ToolDefinition } from '../trace/tool.ts';
import type { Problem } from './finding.ts';
import { listOf, quoted } from './wording.ts';

const MAX_NAME_LENGTHS = { OpenAI: 64, Gemini: 64, Anthropic: 128 };
/** Two underscores are how clients put a server's name before a tool's. */
const SNAKE_CASE = /^[a-z][a-z\d]*(?:__?[a-z\d]+)*$/;
const MAX_STYLED_LENGTH = 256;

export function snakeCase(name: string): string {
  return name
    .slice(0, MAX_STYLED_LENGTH)
    .normalize('NFKD')
    .replace(/[\p{M}\p{Cf}]/gu, '')
    .replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g, '_')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '_')
    .replace(/^[_\d]+|_$/g, '');
}

function refusal(code: string, providers: string[], what: string, fix: string): Problem {
  const message = `${listOf(providers)} ${providers.length === 1 ? 'refuses' : 'refuse'} ${what}.`;
  return { code, severity: 'error', message, fix, path: ['name'] };
}

export function* nameProblems({ name }: ToolDefinition): Iterable<Problem> {
  const better = snakeCase(name);
  const rename = better
    ? `Rename it to ${quoted(better)}.`
    : 'Rename it, in lower-case ASCII words joined by underscores.';
  const refused = [...new Set(name.match(/[^\w-]/gu))];
  const startsBadly = /^[\d-]/.test(name);
  if (refused.length > 0) {
    const providers = ['OpenAI', 'Anthropic', ...(/[^\w.:-]/.test(name) ? ['Gemini'] : [])];
    const what = `the name ${quoted(name)}, because it has ${listOf(refused.map(quoted))}`;
    yield refusal('name-characters', providers, what, rename);
  } else if (startsBadly) {
    const what = `the name ${quoted(name)}, because it starts with ${quoted(name.charAt(0))}`;
    yield refusal('name-characters', ['Gemini'], what, rename);
  }

  const exceeded = Object.entries(MAX_NAME_LENGTHS).filter(([, max]) => name.length > max);
  if (exceeded.length > 0) {
    yield refusal(
      'name-too-long',
      exceeded.map(([provider]) => provider),
      `a name of ${name.length} characters`,
      `Shorten it to ${MAX_NAME_LENGTHS.OpenAI} or fewer, counting any prefix that a client adds.`,
    );
  }

  if (refused.length === 0 && !startsBadly && !SNAKE_CASE.test(name.slice(0, MAX_STYLED_LENGTH))) {
    yield {
      code: 'name-not-snake-case',
      severity: 'warning',
      message: `The name ${quoted(name)} is not in snake_case.`,
      fix: rename,
      path: ['name'],
    };
  }
}
