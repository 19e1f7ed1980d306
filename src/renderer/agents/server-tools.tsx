import type { CallOutput } from '../../shared/api/contract.ts';
import { plural } from '../../shared/text.ts';
import { TextButton } from '../content/fold.tsx';
import { ToolBadges } from '../content/tool-badges.tsx';
import { call } from '../data/client.ts';
import { useAction } from '../data/use-action.ts';
import { navigate, useView } from '../state/view.ts';
import { Callout, SEVERITY_TONES } from '../ui/display.tsx';
import { StatusIcon } from '../ui/step-icons.tsx';

interface ServerToolsProps {
  found: CallOutput<'servers.check'>;
  server: string;
  /** Undefined while the server is unsaved, since the Tools page reads the file. */
  agentPath: string | undefined;
}

/** A check stores nothing, so the Tools page knows a new server's tools only once it is connected. */
async function openTool(place: { agent: string; server: string; tool: string }): Promise<void> {
  const { connections } = await call('catalogue.list', {});
  const isConnected = connections.some(
    ({ agentPath, server, problem }) =>
      agentPath === place.agent && server === place.server && problem === null,
  );
  if (!isConnected) await call('catalogue.connect', { agentPath: place.agent });
  if (useView.getState().page === 'agents') navigate({ page: 'tools', ...place });
}

export function ServerTools({ found, server, agentPath }: ServerToolsProps) {
  const { tools, protocolVersion, notes } = found;
  const opening = useAction(openTool);
  const advice =
    agentPath === undefined
      ? 'Save to open them on the Tools page.'
      : "Opening one connects this agent's servers.";
  return (
    <>
      <p className="row">
        <StatusIcon status="ok" />
        <strong>Connected: {plural(tools.length, 'tool')}</strong>
        <span className="faint spacer">{protocolVersion && `MCP ${protocolVersion}`}</span>
        {tools.length > 0 && (
          <span className="faint">{opening.isPending ? 'Connecting…' : advice}</span>
        )}
      </p>
      {notes.map(({ severity, message }, index) => (
        <Callout key={index} tone={SEVERITY_TONES[severity]}>
          {message}
        </Callout>
      ))}
      <ul className="server-tools" aria-label={`Tools of ${server}`}>
        {tools.map((definition, index) => {
          const { name: tool, description } = definition;
          const open = () =>
            agentPath && !opening.isPending && opening.mutate({ agent: agentPath, server, tool });
          return (
            <li key={index} className="row">
              <code className="truncate" title={tool}>
                {agentPath === undefined ? tool : <TextButton onClick={open}>{tool}</TextButton>}
              </code>
              <span className="muted truncate spacer" title={description}>
                {description}
              </span>
              <ToolBadges definition={definition} />
            </li>
          );
        })}
      </ul>
    </>
  );
}
