import { Plug, RotateCw, Unplug } from 'lucide-react';
import type { ServerSettings } from '../../shared/agent/agent.ts';
import type { ServerStatus } from '../../shared/catalogue/server-details.ts';
import { joinCommand } from '../agents/command-line.ts';
import { useAction } from '../data/use-action.ts';
import { Button } from '../ui/button.tsx';
import type { Tone } from '../ui/display.tsx';
import { changeServer, type ServerRow } from './server-queries.ts';
import './servers.css';

const STATES: Record<ServerStatus['state'] | 'off', { label: string; tone: Tone }> = {
  off: { label: 'Not connected', tone: 'neutral' },
  connecting: { label: 'Connecting', tone: 'accent' },
  connected: { label: 'Connected', tone: 'success' },
  failed: { label: 'Could not connect', tone: 'failure' },
  lost: { label: 'Connection lost', tone: 'failure' },
};

export const TRANSPORTS = { stdio: 'stdio', http: 'Streamable HTTP', sse: 'HTTP+SSE' };

export const stateOf = ({ status }: ServerRow) => STATES[status?.state ?? 'off'];

export function addressOf({ command, args = [], url = '' }: ServerSettings): string {
  return command === undefined ? url : joinCommand([command, ...args]);
}

export function StateDot({ row }: { row: ServerRow }) {
  return <span className="server-dot" data-tone={stateOf(row).tone} aria-hidden />;
}

export function StateLabel({ row }: { row: ServerRow }) {
  return (
    <output className="server-state row">
      <StateDot row={row} />
      {stateOf(row).label}
    </output>
  );
}

export function ConnectButton({ row, isMain }: { row: ServerRow; isMain?: boolean }) {
  const connect = useAction(() => changeServer('servers.connect', row.id));
  const again = row.settings.url === undefined ? 'Restart' : 'Reconnect';
  return (
    <Button
      variant={isMain && !row.status ? 'primary' : 'default'}
      icon={row.status ? RotateCw : Plug}
      disabled={row.status?.state === 'connecting'}
      busy={connect.isPending}
      onClick={() => connect.mutate()}
    >
      {row.status ? again : 'Connect'}
    </Button>
  );
}

export function DisconnectButton({ row }: { row: ServerRow }) {
  const disconnect = useAction(() => changeServer('servers.disconnect', row.id));
  return (
    <Button icon={Unplug} busy={disconnect.isPending} onClick={() => disconnect.mutate()}>
      Disconnect
    </Button>
  );
}
