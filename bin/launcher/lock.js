import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { say } from './messages.js';
import { startTool, succeeds } from './programs.js';

// A lock is a folder of claims, each named by a process id. A process claims first and looks
// second, so two can never both find themselves alone, and a dead one's claim needs no taking over.

const RENEW_MS = 2000;
/** Process ids are reused, so a claim that nobody renews lapses even if its id is alive. */
const LAPSE_MS = 120_000;

/** @typedef {(...tool: Parameters<typeof startTool>) => Promise<boolean>} RunTool */

/**
 * @param {string} folder
 * @param {string} claim
 */
function isLive(folder, claim) {
  try {
    process.kill(Number(claim), 0);
    return Date.now() - statSync(join(folder, claim)).mtimeMs < LAPSE_MS;
  } catch {
    return false;
  }
}

/** @param {string} folder */
async function acquire(folder) {
  const mine = String(process.pid);
  mkdirSync(folder, { recursive: true });
  for (let attempt = 0; ; attempt++) {
    writeFileSync(join(folder, mine), '');
    const holder = readdirSync(folder).find((claim) => claim !== mine && isLive(folder, claim));
    if (!holder) return;
    rmSync(join(folder, mine));
    if (attempt === 3) say(`Waiting for process ${holder} to finish setting up.`);
    await sleep(100 + Math.random() * 200);
  }
}

/**
 * Does the work while no other process holds the lock. A tool started through `run` holds it too,
 * because it outlives a launcher that is killed.
 * @template T
 * @param {string} folder
 * @param {(run: RunTool) => Promise<T>} work
 */
export async function withLock(folder, work) {
  await acquire(folder);
  const holders = new Set([process.pid]);
  const renew = () => holders.forEach((pid) => writeFileSync(join(folder, String(pid)), ''));
  /** @param {number} pid */
  const release = (pid) => {
    holders.delete(pid);
    rmSync(join(folder, String(pid)), { force: true });
  };
  const timer = setInterval(renew, RENEW_MS);
  try {
    return await work(async (command, options) => {
      const child = startTool(command, options);
      const outcome = succeeds(child);
      if (child.pid === undefined) return outcome;
      holders.add(child.pid);
      renew();
      await outcome;
      release(child.pid);
      return outcome;
    });
  } finally {
    clearInterval(timer);
    release(process.pid);
  }
}
