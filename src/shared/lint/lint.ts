import { plural } from '../text.ts';
import { bySeverity } from '../trace/decision.ts';
import type { CheckedTool } from './check-tool.ts';
import { WHOLE_LIST, type LintFinding, type Problem } from './finding.ts';
import { overlapsAmong } from './overlap.ts';
import { quoted } from './wording.ts';

const MANY_TOOLS = 40;
const MAX_OPENAI_TOOLS = 128;

function sizeFindings(count: number): LintFinding[] {
  if (count <= MANY_TOOLS) return [];
  const isRefused = count > MAX_OPENAI_TOOLS;
  const consequence = isRefused
    ? `OpenAI's Chat Completions API refuses more than ${MAX_OPENAI_TOOLS}`
    : 'Each costs tokens in every request, and is one more to confuse with the right one';
  return [
    {
      tool: WHOLE_LIST,
      code: 'too-many-tools',
      severity: isRefused ? 'error' : 'warning',
      message: `${plural(count, 'tool')} are offered together. ${consequence}.`,
      fix: 'Hide the tools that this agent does not need, or share them out among several agents.',
      path: [],
    },
  ];
}

function collision(tool: CheckedTool, earlier: CheckedTool): Problem {
  const common = { code: 'name-collision', path: ['name'] };
  if (tool.name !== earlier.name) {
    return {
      ...common,
      severity: 'warning',
      message: `The names ${quoted(tool.name)} and ${quoted(earlier.name)} differ only in case or punctuation.`,
      fix: 'Rename one, so that the names say how the tools differ.',
      other: earlier.name,
    };
  }
  if (tool.server && earlier.server && tool.server !== earlier.server) {
    return {
      ...common,
      severity: 'warning',
      message: `The servers ${quoted(earlier.server)} and ${quoted(tool.server)} both have a tool named ${quoted(tool.name)}, so the model gets each with its server's prefix.`,
      fix: `Rename or hide one, with an edit of ${quoted(`${tool.server}__${tool.name}`)}.`,
    };
  }
  return {
    ...common,
    severity: 'error',
    message: `More than one tool is named ${quoted(tool.name)}, so a call cannot say which it means.`,
    fix: 'Give each tool a name of its own, or remove the copy.',
  };
}

function collisionsAmong(tools: readonly CheckedTool[]): Map<CheckedTool, Problem> {
  const collisions = new Map<CheckedTool, Problem>();
  const byName = new Map<string, CheckedTool>();
  const byLetters = new Map<string, CheckedTool>();
  for (const tool of tools) {
    const letters = tool.name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
    const earlier = byName.get(tool.name) ?? byLetters.get(letters);
    byName.set(tool.name, tool);
    byLetters.set(letters, tool);
    if (!earlier) continue;
    collisions.set(tool, collision(tool, earlier));
    if (earlier.name !== tool.name && !collisions.has(earlier)) {
      collisions.set(earlier, collision(earlier, tool));
    }
  }
  return collisions;
}

/** The list's findings, then each tool's with the gravest first. Both tools of a pair have one. */
export function lintChecked(tools: readonly CheckedTool[]): LintFinding[] {
  const collisions = collisionsAmong(tools);
  const overlaps = overlapsAmong(tools);
  const ofTools = tools.flatMap((tool) =>
    [...tool.problems, collisions.get(tool), overlaps.get(tool)]
      .filter((problem) => problem !== undefined)
      .toSorted(bySeverity)
      .map((problem) => ({ tool: tool.name, ...problem })),
  );
  return [...sizeFindings(tools.length), ...ofTools];
}
