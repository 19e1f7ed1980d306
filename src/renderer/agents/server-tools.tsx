import type { CallOutput } from '../../shared/api/contract.ts';
import { plural } from '../../shared/text.ts';
import { TextButton } from '../content/fold.tsx';
import { ToolBadges } from '../content/tool-badges.tsx';
import { navigate } from '../state/view.ts';
import { Callout, SEVERITY_TONES } from '../ui/display.tsx';
import { StatusIcon } from '../ui/step-icons.tsx';

interface ServerToolsProps {
  found: CallOutput<'servers.check'>;
  server: string;
  /** Undefined while the server is unsaved, since the Tools page reads the file. */
  agentPath: string | undefined;
}

export function ServerTools({ found, server, agentPath }: ServerToolsProps) {
  const { tools, protocolVersion, notes } = found;
  return (
    <>
      <p className="row">
        <StatusIcon status="ok" />
        <strong>Connected: {plural(tools.length, 'tool')}</strong>
        <span className="faint spacer">{protocolVersion && `MCP ${protocolVersion}`}</span>
        {agentPath === undefined && tools.length > 0 && (
          <span className="faint">Save to open them on the Tools page.</span>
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
          const open = () => navigate({ page: 'tools', agent: agentPath, server, tool });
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
