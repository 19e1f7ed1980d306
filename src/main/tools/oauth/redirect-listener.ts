import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server, type ServerResponse } from 'node:http';
import { InputError, messageOf } from '../../../shared/errors.ts';
import { errorCode } from '../../files/text-file.ts';

/** Fixed, so that it can be registered beforehand, and forwarded with `ssh -L`. */
const DEFAULT_REDIRECT_URL = 'http://127.0.0.1:4816/callback';

const LOOPBACK_ADDRESSES = new Map([
  ['127.0.0.1', '127.0.0.1'],
  ['localhost', '127.0.0.1'],
  ['[::1]', '::1'],
]);

const STYLE =
  ':root{color-scheme:light dark;font:15px/1.5 system-ui}main{max-width:30em;margin:30vh auto;text-align:center}h1{font-size:20px}';

/** Neither text is ever the authorization server's, so nothing needs escaping. */
function showPage(response: ServerResponse, status: number, title: string, text: string): void {
  response.writeHead(status, {
    'content-type': 'text/html; charset=utf-8',
    'content-security-policy': "default-src 'none'; style-src 'unsafe-inline'",
    'referrer-policy': 'no-referrer',
    'cache-control': 'no-store',
    connection: 'close',
  });
  response.end(
    `<!doctype html><html lang="en"><title>${title}</title><style>${STYLE}</style><main><h1>${title}</h1><p>${text}</p></main>`,
  );
}

async function listen(server: Server, wanted: string | undefined): Promise<string> {
  const url = URL.parse(wanted ?? DEFAULT_REDIRECT_URL);
  const host = url?.protocol === 'http:' && LOOPBACK_ADDRESSES.get(url.hostname);
  if (!url || !host) {
    throw new InputError(
      `"oauth.redirectUrl" must be a loopback address, such as ${DEFAULT_REDIRECT_URL}.`,
    );
  }
  try {
    await once(server.listen(Number(url.port || 80), host), 'listening');
    return wanted ?? DEFAULT_REDIRECT_URL;
  } catch (error) {
    if (wanted !== undefined) {
      const cause = errorCode(error) === 'EADDRINUSE' ? 'the port is in use' : messageOf(error);
      throw new InputError(`Cannot wait for the browser at ${wanted}: ${cause}.`);
    }
  }
  await once(server.listen(0, host), 'listening');
  const address = server.address();
  if (address !== null && typeof address === 'object') url.port = String(address.port);
  return url.href;
}

export interface Redirect {
  query: URLSearchParams;
  /** Tells the browser how it ended. */
  answer(signedIn: boolean): void;
}

export interface RedirectListener {
  url: string;
  state: string;
  /** The first request that carries `state`. Any other is turned away, and the wait goes on. */
  redirected: Promise<Redirect>;
  close(): void;
}

export async function listenForRedirect(wanted: string | undefined): Promise<RedirectListener> {
  const state = randomBytes(24).toString('base64url');
  const { promise: redirected, resolve } = Promise.withResolvers<Redirect>();
  let taken: ServerResponse | undefined;
  const server = createServer((request, response) => {
    const query = URL.parse(request.url ?? '', 'http://127.0.0.1')?.searchParams;
    if (taken || query?.get('state') !== state) {
      return showPage(response, 400, 'Not the current sign-in', 'Start again from Loopscope.');
    }
    taken = response;
    const answer = (signedIn: boolean) =>
      signedIn
        ? showPage(response, 200, 'Signed in', 'You can close this tab and go back to Loopscope.')
        : showPage(response, 200, 'Not signed in', 'Loopscope shows the reason.');
    resolve({ query, answer });
  });
  function close() {
    server.close();
    // A browser opens spare connections, which would keep a command from ending.
    if (taken && !taken.closed) taken.once('close', () => server.closeAllConnections());
    else server.closeAllConnections();
  }
  return { url: await listen(server, wanted), state, redirected, close };
}
