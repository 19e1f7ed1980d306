import openInBrowser from 'open';
import { KEY_PLACES } from '../../shared/api/key-calls.ts';
import { InputError, messageOf } from '../../shared/errors.ts';
import { readAgentFile } from '../agent/agent-file.ts';
import { resolveServer } from '../agent/resolve-agent.ts';
import { Masker } from '../secrets/masker.ts';
import { Variables } from '../secrets/variables.ts';
import { accountOf, signOut, startSignIn } from '../tools/oauth/sign-in.ts';
import { print, printable, printJson, stopRequested, tell } from './terminal.ts';

export interface SignInOptions {
  open: boolean;
  json?: boolean;
}

async function serverOf(agentPath: string, name: string) {
  const servers = new Map(Object.entries((await readAgentFile(agentPath)).agent.mcpServers ?? {}));
  const written = servers.get(name);
  if (written) return resolveServer(written, new Variables());
  const others = servers.size > 0 ? ` It has: ${[...servers.keys()].join(', ')}.` : '';
  throw new InputError(`${agentPath} has no server named "${name}".${others}`);
}

export async function signIn(agentPath: string, name: string, options: SignInOptions) {
  const { server, secrets } = await serverOf(agentPath, name);
  const account = accountOf(server);
  const stop = stopRequested();
  try {
    const { url, finished } = await startSignIn(server, stop);
    tell(`Sign in at this address, in a browser on this machine:\n${url}`);
    if (options.open) await openInBrowser(url).catch(() => tell('No browser could be opened.'));
    await finished;
  } catch (error) {
    throw new Error(
      stop.aborted ? 'The sign-in was cancelled.' : new Masker(secrets).text(messageOf(error)),
    );
  }
  const { session } = account.status;
  if (options.json) return printJson(session);
  const kept = session ? ` The tokens are kept in ${KEY_PLACES[session.place]}.` : '';
  print(printable(`Signed in to ${name}.${kept}`));
}

export async function signOutOf(agentPath: string, name: string, options: { json?: boolean }) {
  const { server } = await serverOf(agentPath, name);
  const { session } = accountOf(server).status;
  const revoked = await signOut(server);
  if (options.json) return printJson({ revoked });
  const fate = revoked ? 'revoked and forgotten' : 'forgotten, but could not be revoked';
  print(
    printable(
      session
        ? `Signed out of ${name}. The tokens are ${fate}.`
        : `You were not signed in to ${name}.`,
    ),
  );
}
