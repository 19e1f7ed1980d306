import { spawn } from 'node:child_process';

/** A line on its input lets it go. An input that just ends means that this process was killed. */
const SCRIPT = `read -r _ && exit
kill -s TERM -- "-$1" || exit
sleep 1
kill -s KILL -- "-$1"`;

/**
 * Leaves a shell waiting to end the child's process group, since no code of ours runs after
 * `kill -9`. Returns the way to dismiss it. On Windows, Node's job object ends the child, and what
 * that started sees its input close.
 */
export function startReaper(group: number): () => void {
  if (process.platform === 'win32') return () => {};
  const reaper = spawn('/bin/sh', ['-c', SCRIPT, 'loopscope-reaper', String(group)], {
    cwd: '/',
    env: { PATH: '/usr/bin:/bin' },
    stdio: ['pipe', 'ignore', 'ignore'],
    // In our own group, it could be killed along with us.
    detached: true,
  });
  // Without it, the child is still ended on every exit that we live to see.
  reaper.on('error', () => {}).unref();
  reaper.stdin?.on('error', () => {});
  return () => void reaper.stdin?.end('\n');
}
