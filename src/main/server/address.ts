import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { chmod } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { writeTextFile } from '../files/text-file.ts';

// The desktop shell loads this file before it knows whether it needs a core, so it stays light.

export const DEFAULT_PORT = 4817;
const PROBE_TIMEOUT_MS = 2000;

const addressFileSchema = z.object({
  token: z.string().min(32),
  origin: z.string().regex(/^http:\/\/127\.0\.0\.1:\d+$/),
});

export interface CoreAddress {
  /** The page's address, with the token in its fragment. */
  url: string;
  origin: string;
  token: string;
}

export function coreAddress(origin: string, token: string): CoreAddress {
  return { url: `${origin}/#token=${token}`, origin, token };
}

const addressPath = (home: string) => join(home, 'core.json');

function readAddress(home: string): CoreAddress | null {
  try {
    const saved = addressFileSchema.parse(JSON.parse(readFileSync(addressPath(home), 'utf8')));
    return coreAddress(saved.origin, saved.token);
  } catch {
    return null;
  }
}

/** The token outlives the core, so that an open page works again after a restart. */
export function tokenFor(home: string): string {
  return readAddress(home)?.token ?? randomBytes(32).toString('base64url');
}

export async function saveAddress(home: string, { origin, token }: CoreAddress): Promise<void> {
  // The new file takes the old one's mode, and the token must be private whatever that was.
  await chmod(addressPath(home), 0o600).catch(() => undefined);
  await writeTextFile(addressPath(home), `${JSON.stringify({ origin, token })}\n`, 0o600);
}

/** The core that is serving this data folder now, if there is one. */
export async function findRunningCore(home: string): Promise<CoreAddress | null> {
  const address = readAddress(home);
  if (!address) return null;
  try {
    const response = await fetch(`${address.origin}/api/health`, {
      headers: { authorization: `Bearer ${address.token}` },
      signal: AbortSignal.timeout(PROBE_TIMEOUT_MS),
    });
    const health = z.object({ name: z.literal('loopscope') }).safeParse(await response.json());
    return response.ok && health.success ? address : null;
  } catch {
    return null;
  }
}
