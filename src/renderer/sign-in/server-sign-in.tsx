import { useMutation, useQuery } from '@tanstack/react-query';
import { ExternalLink, LockKeyhole, LogIn, LogOut, ShieldCheck } from 'lucide-react';
import { useState } from 'react';
import { serverSettingsSchema, type ServerSettings } from '../../shared/agent/agent.ts';
import { accessKindOf } from '../../shared/agent/oauth-settings.ts';
import { KEY_PLACES } from '../../shared/api/key-calls.ts';
import type { SignInStatus } from '../../shared/api/sign-in-calls.ts';
import { call } from '../data/client.ts';
import { queryClient } from '../data/core-source.ts';
import { useAction } from '../data/use-action.ts';
import { Button, CopyButton } from '../ui/button.tsx';
import { Callout } from '../ui/display.tsx';
import { showDone } from '../ui/toast.tsx';
import './sign-in.css';

const SIGN_IN = 'sign-in';

const hostOf = (address: string) => /^\w+:\/\/([^/?#]+)/.exec(address)?.[1] ?? address;
const focus = (link: HTMLElement | null) => link?.focus();

/** Call it after a connection has failed, since that is how a server asks for a sign-in. */
export function refreshSignIns(): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: [SIGN_IN] });
}

function describe({ session, wanted }: SignInStatus): { title: string; about: string } {
  if (wanted?.isStepUp) {
    const about = `The server refused a request that needs ${wanted.scope ?? 'a wider scope'}.`;
    return { title: 'More access is needed', about };
  }
  if (wanted) return { title: 'Sign-in needed', about: 'The server turned a request away.' };
  if (!session) return { title: 'Not signed in', about: 'Needed only if the server uses OAuth.' };
  const scope = session.scope ? `Scope: ${session.scope}. ` : '';
  return {
    title: `Signed in through ${hostOf(session.issuer)}`,
    about: `${scope}The tokens are kept in ${KEY_PLACES[session.place]}.`,
  };
}

interface ServerSignInProps {
  /** As written, with its variables not filled in. */
  server: ServerSettings;
  onSignedIn?: () => void;
  onSignedOut?: () => void;
}

/** A real link, since the desktop window opens the browser for a user's click and nothing else. */
function Waiting({ url, onCancel }: { url: string; onCancel: () => void }) {
  return (
    <>
      <Button variant="quiet" onClick={onCancel}>
        Cancel
      </Button>
      <CopyButton text={url} label="Copy the sign-in page's address" />
      <a
        ref={focus}
        className="button"
        data-variant="primary"
        href={url}
        target="_blank"
        rel="noreferrer"
      >
        <ExternalLink aria-hidden />
        Open {hostOf(url)}
      </a>
    </>
  );
}

function Panel({ server, onSignedIn, onSignedOut }: ServerSignInProps) {
  const [page, setPage] = useState<string | null>(null);
  const { data: status } = useQuery({
    queryKey: [SIGN_IN, server],
    queryFn: () => call('signIn.status', { server }),
    placeholderData: (previous) => previous,
    staleTime: 0,
  });
  const signIn = useMutation({
    async mutationFn(started: ServerSettings) {
      setPage((await call('signIn.start', { server: started })).url);
      const ending = await call('signIn.finish', { server: started });
      if (ending === 'signed-in') onSignedIn?.();
    },
    onSettled: () => refreshSignIns().finally(() => setPage(null)),
  });
  const cancel = useAction(() => call('signIn.cancel', { server: signIn.variables ?? server }));
  const signOut = useAction(async () => {
    const { revoked } = await call('signIn.signOut', { server });
    await refreshSignIns();
    onSignedOut?.();
    showDone(
      `Signed out. The tokens are ${revoked ? 'revoked' : 'forgotten, but could not be revoked'}.`,
    );
  });
  if (!status) return null;

  const { session, wanted } = status;
  const isSignedIn = session !== null && wanted === null;
  const { title, about } = page
    ? { title: 'Waiting for your browser', about: 'Open the sign-in page and allow access there.' }
    : describe(status);
  const Icon = isSignedIn ? ShieldCheck : LockKeyhole;
  return (
    <section className="sign-in stack" aria-label="Sign-in">
      <div className="row" data-tone={isSignedIn ? 'success' : wanted ? 'warning' : 'neutral'}>
        <Icon aria-hidden />
        <output>
          <strong>{title}</strong>
          <span className="field-hint">{about}</span>
        </output>
        {page && <Waiting url={page} onCancel={() => cancel.mutate()} />}
        {!page && session && (
          <Button
            variant="quiet"
            icon={LogOut}
            busy={signOut.isPending}
            onClick={() => signOut.mutate()}
          >
            Sign out
          </Button>
        )}
        {!page && !isSignedIn && (
          <Button
            variant={wanted ? 'primary' : 'default'}
            icon={LogIn}
            busy={signIn.isPending}
            onClick={() => signIn.mutate(server)}
          >
            Sign in
          </Button>
        )}
      </div>
      {signIn.error && signIn.variables?.url === server.url && (
        <Callout tone="failure">{signIn.error.message}</Callout>
      )}
    </section>
  );
}

/** Shows nothing for a server that the user cannot sign in to. */
export function ServerSignIn(props: ServerSignInProps) {
  const { server } = props;
  const applies =
    accessKindOf(server) === 'browser' && serverSettingsSchema.safeParse(server).success;
  return applies ? <Panel {...props} /> : null;
}
