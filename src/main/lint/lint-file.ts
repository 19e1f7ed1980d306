import { InputError } from '../../shared/errors.ts';
import { isJsonObject } from '../../shared/json.ts';
import { MAX_TOOL_LIST_BYTES } from '../../shared/limits.ts';
import { checkTool } from '../../shared/lint/check-tool.ts';
import { WHOLE_LIST, type LintFinding } from '../../shared/lint/finding.ts';
import { lintChecked } from '../../shared/lint/lint.ts';
import {
  hasSchemaField,
  looksLikeTool,
  readDefinitions,
  type ToolList,
} from '../../shared/lint/read-definitions.ts';
import { groupByTool, summarise } from '../../shared/lint/summarise.ts';
import { valueInWords } from '../../shared/lint/wording.ts';
import { parseJsonText } from '../files/json-text.ts';
import { readTextFile } from '../files/text-file.ts';

const ONE_PAGE_ONLY: LintFinding = {
  tool: WHOLE_LIST,
  code: 'partial-list',
  severity: 'info',
  message: 'The list has a "nextCursor", so the server has more tools than were checked.',
  fix: 'Lint an agent file that names the server, which reads every page.',
  path: [],
};

export interface LintOptions {
  /** Holds every tool to OpenAI's strict mode. */
  strict?: boolean;
  /** Leaves repeated findings as they are. */
  all?: boolean;
}

export interface LintReport {
  toolCount: number;
  findings: LintFinding[];
}

function notTools(path: string, cause: string): InputError {
  return new InputError(
    `${path} ${cause}. Give an agent file, a tools/list result or an array of tool definitions.`,
  );
}

async function readToolList(path: string): Promise<ToolList> {
  const text = await readTextFile(path, MAX_TOOL_LIST_BYTES);
  const content = parseJsonText(text, path);
  if (Array.isArray(content)) {
    if (content.length === 0 || content.some(looksLikeTool)) return readDefinitions(content);
    throw notTools(path, 'is an array with no tool definition in it');
  }
  if (!isJsonObject(content)) throw notTools(path, `holds only ${valueInWords(content)}`);

  const result = isJsonObject(content.result) ? content.result : content;
  if (Array.isArray(result.tools)) {
    const list = readDefinitions(result.tools);
    if (typeof result.nextCursor === 'string') list.findings.push(ONE_PAGE_ONLY);
    return list;
  }
  if (['model', 'mcpServers', 'toolFiles', 'fixedTools'].some((field) => field in content)) {
    // The MCP client is slow to load.
    const { readAgentTools } = await import('./agent-tools.ts');
    return readAgentTools(path);
  }
  if (isJsonObject(content.error)) {
    throw notTools(path, `holds a JSON-RPC error, ${valueInWords(content.error.message)}`);
  }
  if ('tools' in result) {
    throw notTools(path, `has ${valueInWords(result.tools)} as its "tools", not an array`);
  }
  if (hasSchemaField(content)) return readDefinitions([content]);
  throw notTools(path, 'has neither "tools" nor "model"');
}

export async function lintFile(path: string, options: LintOptions = {}): Promise<LintReport> {
  const list = await readToolList(path);
  const checked = list.tools.map(({ definition, context }) =>
    checkTool(definition, options.strict ? { ...context, strict: true } : context),
  );
  const findings = [...groupByTool([...list.findings, ...lintChecked(checked)]).values()].flat();
  return { toolCount: checked.length, findings: options.all ? findings : summarise(findings) };
}
