import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { streamSSE } from 'hono/streaming';
import {
  CALLS,
  HEARTBEAT_MS,
  type CallArguments,
  type CallName,
  type Push,
} from '../../shared/api/contract.ts';
import { InputError, messageOf } from '../../shared/errors.ts';
import { describeIssues } from '../../shared/issues.ts';
import { MEGABYTE } from '../files/text-file.ts';
import { importRoute } from '../importers/route.ts';
import type { Uploads } from '../importers/uploads.ts';
import { installPath } from '../install-paths.ts';
import type { Receiver } from '../otlp/receiver.ts';
import { otlpRoutes } from '../otlp/routes.ts';
import { VERSION } from '../version.ts';
import type { ChangeFeed } from './change-feed.ts';
import { loopbackOnly, requireToken, securityHeaders } from './guards.ts';
import type { Handlers } from './handlers/handlers.ts';

const MAX_BODY_BYTES = 256 * MEGABYTE;

interface RouteOptions {
  token: string;
  handlers: Handlers;
  feed: ChangeFeed;
  receiver: Receiver;
  uploads: Uploads;
  onFault: (error: unknown) => void;
}

const isCallName = (name: string): name is CallName => Object.hasOwn(CALLS, name);

function parseInput<Name extends CallName>(name: Name, body: string): CallArguments<Name> {
  let input: unknown;
  try {
    input = JSON.parse(body || '{}');
  } catch {
    throw new InputError('The request body is not JSON.');
  }
  const parsed = CALLS[name].input.safeParse(input);
  if (!parsed.success) throw new InputError(describeIssues(parsed.error));
  return parsed.data as CallArguments<Name>;
}

function dispatch<Name extends CallName>(
  handlers: Handlers,
  name: Name,
  body: string,
): Promise<unknown> {
  return handlers[name](parseInput(name, body));
}

function bodyOf(output: unknown = {}): string | Uint8Array<ArrayBuffer> {
  return output instanceof Uint8Array
    ? (output as Uint8Array<ArrayBuffer>)
    : JSON.stringify(output);
}

export function createRoutes({
  token,
  handlers,
  feed,
  receiver,
  uploads,
  onFault,
}: RouteOptions): Hono {
  const app = new Hono();
  app.use(securityHeaders, loopbackOnly);
  app.use('/api/*', requireToken(token));
  app.route('/', otlpRoutes(receiver));

  app.get('/api/health', (context) =>
    context.json({ ok: true, name: 'loopscope', version: VERSION }),
  );

  app.get('/api/events', (context) =>
    streamSSE(context, async (stream) => {
      const send = (push: Push) => void stream.writeSSE({ data: JSON.stringify(push) });
      const unsubscribe = feed.subscribe(send);
      send({ type: 'ready' });
      const heartbeat = setInterval(() => send({ type: 'heartbeat' }), HEARTBEAT_MS).unref();
      await new Promise<void>((resolve) => stream.onAbort(resolve));
      clearInterval(heartbeat);
      unsubscribe();
    }),
  );

  app.post('/api/import', importRoute(uploads));

  const tooLarge = `The request is larger than the limit of ${MAX_BODY_BYTES / MEGABYTE} MB.`;
  app.post(
    '/api/:name',
    bodyLimit({
      maxSize: MAX_BODY_BYTES,
      onError: (context) => context.json({ error: tooLarge }, 413),
    }),
    async (context) => {
      const name = context.req.param('name');
      if (!isCallName(name)) return context.notFound();
      const output = await dispatch(handlers, name, await context.req.text());
      return context.body(bodyOf(output), 200, { 'content-type': 'application/json' });
    },
  );

  app.get(
    '*',
    async (context, next) => {
      // Only the built assets have their content's hash in their name.
      const isAsset = context.req.path.startsWith('/assets/');
      context.header('cache-control', isAsset ? 'max-age=31536000, immutable' : 'no-cache');
      await next();
    },
    serveStatic({ root: installPath('out', 'renderer') }),
  );

  app.notFound((context) => context.json({ error: 'There is nothing at this address.' }, 404));
  app.onError((error, context) => {
    if (error instanceof InputError) return context.json({ error: error.message }, 400);
    onFault(error);
    return context.json({ error: messageOf(error) }, 500);
  });
  return app;
}
