import type { ServerDescription } from '../../shared/catalogue/server-details.ts';
import { isJsonObject } from '../../shared/json.ts';
import { Fold, Paged, TextButton } from '../content/fold.tsx';
import { JsonTree } from '../content/json-tree.tsx';
import { TextBlock } from '../content/text-block.tsx';
import { ConnectionSignIn } from '../sign-in/connection-sign-in.tsx';
import { navigate } from '../state/view.ts';
import { Badge, Callout, Section, SEVERITY_TONES } from '../ui/display.tsx';
import { Facts } from '../ui/facts.tsx';
import type { ServerRow } from './server-queries.ts';
import { addressOf, TRANSPORTS } from './server-state.tsx';

function Capabilities({ capabilities }: Pick<ServerDescription, 'capabilities'>) {
  const declared = Object.entries(capabilities);
  if (declared.length === 0) return <p className="absent">It declares none.</p>;
  return (
    <>
      <div className="server-chips row">
        {declared.map(([name, options]) => {
          const on = Object.entries(isJsonObject(options) ? options : {}).filter(([, is]) => is);
          return (
            <Badge key={name}>
              <b>{name}</b> {on.map(([option]) => option).join(', ')}
            </Badge>
          );
        })}
      </div>
      <Fold summary="As declared">
        <div className="well">
          <JsonTree value={capabilities} />
        </div>
      </Fold>
    </>
  );
}

function Described({ row, description }: { row: ServerRow; description: ServerDescription }) {
  const { agentPath: agent, server } = row.id;
  const tools = row.status?.tools ?? [];
  return (
    <>
      <Section title="Capabilities">
        <Capabilities capabilities={description.capabilities} />
      </Section>
      <Section title="Tools">
        {tools.length === 0 && <p className="absent">It lists none.</p>}
        <div className="server-chips row">
          <Paged items={tools}>
            {(tool) => (
              <button
                key={tool}
                type="button"
                className="server-tool mono"
                onClick={() => navigate({ page: 'tools', agent, server, tool })}
              >
                {tool}
              </button>
            )}
          </Paged>
        </div>
      </Section>
      <Section title="Instructions">
        {description.instructions ? (
          <>
            <div className="well">
              <TextBlock text={description.instructions} lines={14} prose />
            </div>
            <p className="absent">Loopscope does not add them to the agent&apos;s prompt.</p>
          </>
        ) : (
          <p className="absent">It gives none.</p>
        )}
      </Section>
    </>
  );
}

export function StatusTab({ row }: { row: ServerRow }) {
  const { id, settings, status } = row;
  const description = status?.description;
  const era = description?.isLegacy ? 'legacy, with a handshake' : 'modern';
  return (
    <div className="server-status stack">
      {status?.problem && (
        <Callout tone="failure">
          <TextBlock text={status.problem} prose />
        </Callout>
      )}
      <ConnectionSignIn row={row} />
      {status?.notes.map(({ severity, message }) => (
        <Callout key={message} tone={SEVERITY_TONES[severity]}>
          {message}
        </Callout>
      ))}
      <Section title="Connection">
        <Facts
          facts={[
            [
              'Agent',
              <TextButton
                key="agent"
                onClick={() => navigate({ page: 'agents', agent: id.agentPath })}
              >
                {row.agentName}
              </TextButton>,
            ],
            [
              settings.url ? 'Address' : 'Command',
              <code key="address">{addressOf(settings)}</code>,
            ],
            ['Roots', settings.roots?.join(', ')],
            [
              'Server',
              description && (`${description.name} ${description.version}`.trim() || null),
            ],
            ['Protocol', description && `${description.protocolVersion} (${era})`],
            ['Transport', description && TRANSPORTS[description.transport]],
            ['Since', status && new Date(status.startedAt).toLocaleTimeString()],
          ]}
        />
      </Section>
      {description && <Described row={row} description={description} />}
      {!status && (
        <p className="absent">
          Connect it to see its protocol version, capabilities, instructions, resources and prompts.
          A run starts a server of its own, whose frames are under JSON-RPC.
        </p>
      )}
    </div>
  );
}
