import {
  agentSchema,
  formatOf,
  type Agent,
  type FormatId,
  type ServerSettings,
} from '../../shared/agent/agent.ts';
import { describeIssues } from '../../shared/issues.ts';
import { settingsOfFile, shortestForm } from '../../shared/tool-files/settings.ts';
import { isSame, mergeChanges } from './merge-changes.ts';
import { serverDraft, settingsOf, type ServerDraft } from './server-draft.ts';

/** An agent as it is typed, which need not be valid yet. */
export interface AgentDraft {
  /** The agent when the typing began. */
  base: Agent;
  /** Its servers and template are as in `base`. */
  fields: Agent;
  servers: ServerDraft[];
  /** A template is written for one format, so each has its own until the draft is saved. */
  templates: Partial<Record<FormatId, string>>;
  /** The tools whose edits are to be removed. */
  reverted: string[];
}

export function draftOf(agent: Agent): AgentDraft {
  return {
    base: agent,
    fields: agent,
    servers: Object.entries(agent.mcpServers ?? {}).map(([name, settings]) =>
      serverDraft(`saved ${name}`, name, settings),
    ),
    templates: { [formatOf(agent)]: agent.template },
    reverted: [],
  };
}

function typedAgent({ base, fields, servers, templates }: AgentDraft): Agent {
  const entries = servers.map((server) => [server.name, settingsOf(server)] as const);
  return {
    ...fields,
    template: templates[formatOf(fields)],
    mcpServers: base.mcpServers || entries.length > 0 ? Object.fromEntries(entries) : undefined,
  };
}

/** What an untouched form gives, so that a field that the form leaves out counts as no change. */
const untouched = ({ base }: AgentDraft) => typedAgent(draftOf(base));

export function isChanged(draft: AgentDraft): boolean {
  return (
    draft.reverted.length > 0 ||
    draft.servers.length !== Object.keys(draft.base.mcpServers ?? {}).length ||
    !isSame(untouched(draft), typedAgent(draft))
  );
}

/** `latest` is the file as it is now: the tool editor or the user's own may have changed it. */
export function agentToSave(draft: AgentDraft, latest: Agent): Agent {
  const parsed = agentSchema.safeParse(mergeChanges(untouched(draft), typedAgent(draft), latest));
  if (!parsed.success) throw new Error(`The agent was not saved: ${describeIssues(parsed.error)}.`);
  if (draft.reverted.length === 0) return parsed.data;
  const kept = Object.entries(latest.edits ?? {}).filter(
    ([tool]) => !draft.reverted.includes(tool),
  );
  return { ...parsed.data, edits: kept.length > 0 ? Object.fromEntries(kept) : undefined };
}

/** For a copy that will be saved in another folder: relative paths still start at `folder`. */
export function anchoredAt(folder: string, agent: Agent): Agent {
  const anchor = (path: string) => (/^([/\\]|[A-Za-z]:|\$\{)/.test(path) ? path : folder + path);
  const anchorCommand = (command: string) => (/[/\\]/.test(command) ? anchor(command) : command);
  const anchorServer = (server: ServerSettings): ServerSettings =>
    server.command === undefined
      ? server
      : {
          ...server,
          command: anchorCommand(server.command),
          cwd: anchor(server.cwd ?? ''),
        };
  const servers = Object.entries(agent.mcpServers ?? {});
  return {
    ...agent,
    $schema: agent.$schema?.includes('://') ? agent.$schema : undefined,
    mcpServers: Object.fromEntries(servers.map(([name, server]) => [name, anchorServer(server)])),
    toolFiles: agent.toolFiles
      ?.map(settingsOfFile)
      .map(({ path, python, env }) =>
        shortestForm({ path: anchor(path), python: python && anchorCommand(python), env }),
      ),
  };
}
