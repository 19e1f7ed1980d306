import type { ServerSettings } from '../../../shared/agent/agent.ts';
import type { SIGN_IN_CALLS } from '../../../shared/api/sign-in-calls.ts';
import { InputError } from '../../../shared/errors.ts';
import { resolveServer } from '../../agent/resolve-agent.ts';
import { accountOf, signOut, startSignIn } from '../../tools/oauth/sign-in.ts';
import { refuseMasked, type HandlersOf, type Services } from '../services.ts';

interface Attempt {
  cancel: AbortController;
  finished?: Promise<void>;
}

export function signInHandlers({ variables, onClose }: Services): HandlersOf<typeof SIGN_IN_CALLS> {
  /** The latest of each account. */
  const attempts = new Map<string, Attempt>();
  onClose(async () => attempts.forEach(({ cancel }) => cancel.abort()));

  function open(written: ServerSettings) {
    const { server, secrets } = resolveServer(written, variables);
    const account = accountOf(server);
    return { server, account, attempt: attempts.get(account.name), refuse: refuseMasked(secrets) };
  }

  return {
    async 'signIn.status'({ server }) {
      try {
        return open(server).account.status;
      } catch (error) {
        // The settings may be half typed. Signing in says what is wrong with them.
        if (error instanceof InputError) return { session: null, wanted: null };
        throw error;
      }
    },
    async 'signIn.start'(input) {
      const { server, account, attempt: earlier, refuse } = open(input.server);
      const attempt: Attempt = { cancel: new AbortController() };
      attempts.set(account.name, attempt);
      // It holds the port that the browser returns to.
      earlier?.cancel.abort();
      await earlier?.finished?.catch(() => undefined);
      const { url, finished } = await startSignIn(server, attempt.cancel.signal).catch(refuse);
      attempt.finished = finished;
      return { url };
    },
    async 'signIn.finish'({ server }) {
      const { attempt, refuse } = open(server);
      if (!attempt?.finished) throw new InputError('No sign-in to this server is under way.');
      return attempt.finished.then(
        () => 'signed-in',
        (error: unknown) => (attempt.cancel.signal.aborted ? 'cancelled' : refuse(error)),
      );
    },
    'signIn.cancel': async ({ server }) => open(server).attempt?.cancel.abort(),
    'signIn.signOut': async (input) => ({ revoked: await signOut(open(input.server).server) }),
  };
}
