import assert from 'node:assert/strict';
import { entryPath } from '../../src/main/install-paths.ts';
import { command, start, type Place } from './product.ts';

/** One line that names the cause, in none of SQLite's or Node's own words. */
export function requireClear(said: string, cause: RegExp): void {
  assert.match(said, cause);
  assert.doesNotMatch(said, /SQLITE_|\bE[A-Z]{4,}\b|disk I\/O|malformed|^\s+at /m);
}

export async function requireRefused(place: Place, cause: RegExp, ...args: string[]) {
  const { status, stderr } = await command(place, ...args);
  assert.equal(status, 2, `"loopscope ${args[0]}" ended with ${status}: ${stderr}`);
  requireClear(stderr, cause);
}

/** A client's call gets through to its server, and the tap says why it is not recorded. */
export async function requireTapForwards(place: Place, cause: RegExp): Promise<void> {
  const server = [process.execPath, entryPath('cli'), 'example-server'];
  await using tap = start(place, 'tap', '--', ...server);
  const clientInfo = { name: 'faults', version: '1' };
  const hello = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo };
  const call = { name: 'get_weather', arguments: { city: 'Tokyo' } };
  for (const [id, [method, params]] of [
    ['initialize', hello],
    ['tools/call', call],
  ].entries()) {
    tap.child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`);
    await tap.waitFor('it forwarded an answer', () => tap.output.stdout.includes(`"id":${id}`));
  }
  assert.match(tap.output.stdout, /Tokyo/);
  tap.child.stdin.end();
  const { status, stderr } = await tap.ended;
  assert.equal(status, 0);
  requireClear(stderr, cause);
}
