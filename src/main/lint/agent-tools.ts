import type { Edits } from '../../shared/agent/agent.ts';
import { offerTools, unusedEdits } from '../../shared/agent/offer-tools.ts';
import { FORMATS } from '../../shared/formats/registry.ts';
import { WHOLE_LIST, type LintFinding } from '../../shared/lint/finding.ts';
import type { ToolList } from '../../shared/lint/read-definitions.ts';
import { quoted } from '../../shared/lint/wording.ts';
import type { Note } from '../../shared/trace/decision.ts';
import type { ServerTool } from '../../shared/trace/tool.ts';
import { readAgentFile } from '../agent/agent-file.ts';
import { listAgentTools } from '../agent/list-agent-tools.ts';
import { Masker } from '../secrets/masker.ts';
import { Variables } from '../secrets/variables.ts';

/** What discovery says of a tool that it had to leave out. */
const LEFT_OUT = new Map([
  ['malformed-tool', { code: 'malformed-tool', fix: 'Correct those fields in the server.' }],
  ['duplicate-tool', { code: 'name-collision', fix: 'Give each tool a name of its own.' }],
]);

function noteFinding(server: string, note: Note): LintFinding {
  const leftOut = LEFT_OUT.get(note.code);
  return {
    tool: /^The tool "(.*?)" (?:is malformed|has more)/.exec(note.message)?.[1] ?? WHOLE_LIST,
    code: leftOut?.code ?? 'server-problem',
    severity: leftOut ? 'error' : note.severity,
    message: `From the server ${quoted(server)}: ${note.message}`,
    fix: leftOut?.fix ?? 'Correct the server, or take it out of the agent.',
    path: [],
  };
}

function unusedEditFinding(key: string): LintFinding {
  return {
    tool: WHOLE_LIST,
    code: 'unused-edit',
    severity: 'warning',
    message: `The edit of ${quoted(key)} changes nothing: no server has that tool or parameter.`,
    fix: 'Correct the name in "edits", or remove the edit.',
    path: [],
  };
}

/** One at a time and in a text format, so that no name is repaired before it is checked. */
function edited(tool: ServerTool, edits: Edits, masker: Masker): ToolList['tools'] {
  return offerTools([tool], edits, FORMATS.react).map(({ name, description, parameters }) => ({
    definition: {
      ...tool.definition,
      name,
      description: masker.text(description),
      inputSchema: parameters,
    },
    context: { server: tool.server },
  }));
}

/** Starts the agent's servers, lists their tools and ends them. Calls no tool and no model. */
export async function readAgentTools(path: string): Promise<ToolList> {
  const file = await readAgentFile(path);
  const { servers, tools, secrets } = await listAgentTools(file, new Variables());
  const { edits = {} } = file.agent;
  const masker = new Masker(secrets);
  const notes = servers.flatMap(({ server, notes: ofServer }) =>
    ofServer.map((note) => noteFinding(server, { ...note, message: masker.text(note.message) })),
  );
  return {
    tools: tools.flatMap((tool) => edited(tool, edits, masker)),
    findings: [...notes, ...unusedEdits(tools, edits).map(unusedEditFinding)],
  };
}
