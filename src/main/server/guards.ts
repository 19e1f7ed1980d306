import { hash, timingSafeEqual } from 'node:crypto';
import type { MiddlewareHandler } from 'hono';

// Any port, so that an `ssh -L` tunnel works.
const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;

const PAGE_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "worker-src 'self'",
  "connect-src 'self'",
  "font-src 'self'",
  // Monaco and React Flow position what they draw with inline styles.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

export const securityHeaders: MiddlewareHandler = async (context, next) => {
  await next();
  context.header('content-security-policy', PAGE_POLICY);
  context.header('x-content-type-options', 'nosniff');
  context.header('referrer-policy', 'no-referrer');
  context.header('cross-origin-resource-policy', 'same-origin');
};

/** Keeps out web pages: a rebound DNS name shows in `Host`, and a foreign page in `Origin`. */
export const loopbackOnly: MiddlewareHandler = async (context, next) => {
  const origin = context.req.header('origin')?.replace(/^https?:\/\//i, '');
  if (!LOOPBACK_HOST.test(context.req.header('host') ?? '')) {
    return context.json({ error: 'Loopscope answers only at localhost, 127.0.0.1 or [::1].' }, 403);
  }
  if (origin !== undefined && !LOOPBACK_HOST.test(origin)) {
    return context.json({ error: 'Loopscope does not answer pages from other origins.' }, 403);
  }
  return next();
};

const digest = (text: string) => hash('sha256', text, 'buffer');

export function requireToken(token: string): MiddlewareHandler {
  return async (context, next) => {
    const given = /^bearer +(.+)$/i.exec(context.req.header('authorization') ?? '')?.[1] ?? '';
    if (timingSafeEqual(digest(given), digest(token))) return next();
    context.header('www-authenticate', 'Bearer');
    return context.json(
      { error: 'The token is missing or wrong. Open the address that Loopscope printed.' },
      401,
    );
  };
}
