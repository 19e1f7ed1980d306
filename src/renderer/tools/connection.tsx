import { useIsMutating, useMutation } from '@tanstack/react-query';
import { LoaderCircle, Plug, RotateCw, Unplug } from 'lucide-react';
import type { ServerConnection } from '../../shared/catalogue/entries.ts';
import type { UsableAgent } from '../agents/agent-queries.ts';
import { call } from '../data/client.ts';
import { useAction } from '../data/use-action.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { showError } from '../ui/toast.tsx';
import { changeCatalogue, useCatalogue } from './catalogue-queries.ts';

export function useConnections(agent: UsableAgent | undefined): ServerConnection[] {
  const all = useCatalogue().data?.connections ?? [];
  return all.filter(({ agentPath }) => agentPath === agent?.path);
}

/** The only controls on this page that start a server. */
export function ConnectButtons({ agent }: { agent: UsableAgent }) {
  const { path: agentPath, name } = agent;
  const mutationKey = ['connect', agentPath];
  const connect = useMutation({
    mutationKey,
    mutationFn: () => changeCatalogue(call('catalogue.connect', { agentPath })),
    onError: showError,
  });
  const isConnecting = useIsMutating({ mutationKey }) > 0;
  const disconnect = useAction(() => changeCatalogue(call('catalogue.disconnect', { agentPath })));
  const isConnected = useConnections(agent).length > 0;

  if (isConnecting) {
    return (
      <Button aria-label={`Stop connecting ${name}`} onClick={() => disconnect.mutate()}>
        <LoaderCircle className="spinning" aria-hidden />
        Stop
      </Button>
    );
  }
  if (!isConnected) {
    return (
      <Button
        icon={Plug}
        aria-label={`Connect ${name}`}
        title="Starts this agent's servers and lists their tools"
        onClick={() => connect.mutate()}
      >
        Connect
      </Button>
    );
  }
  return (
    <span className="connect-buttons">
      <IconButton icon={RotateCw} label={`Reconnect ${name}`} onClick={() => connect.mutate()} />
      <IconButton icon={Unplug} label={`Disconnect ${name}`} onClick={() => disconnect.mutate()} />
    </span>
  );
}
