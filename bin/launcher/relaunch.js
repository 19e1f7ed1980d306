import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';

// To its caller, a launcher that has moved to another Node must still look like one process.

const TETHERED = 'LOOPSCOPE_TETHERED';
/** @type {NodeJS.Signals[]} */
const RELAYED_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];
/** A relayed signal this soon after the same signal is the same Ctrl-C. */
const ECHO_MS = 1000;
/** Node can read the relay before a signal that came earlier. This lets the signal go first. */
const SETTLE_MS = 25;

/**
 * Runs this same command on another Node, and ends as that ends.
 * @param {string} node
 */
export async function relaunch(node) {
  const args = process.argv.slice(1);
  if (process.platform !== 'win32') process.execve?.(node, [node, ...args], process.env);

  const child = spawn(node, args, {
    stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
    env: { ...process.env, [TETHERED]: '1' },
  });
  // Sending fails only when the child is already ending, which is what the signal asks for.
  for (const name of RELAYED_SIGNALS) process.on(name, () => child.send(name, () => {}));

  const [status, signal] = /** @type {[number, null] | [null, NodeJS.Signals]} */ (
    await once(child, 'exit')
  );
  if (signal === null) process.exit(status);
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
  process.exit(128 + constants.signals[signal]);
}

/** The other end of `relaunch`: dies with the launcher, and takes each of its signals once. */
export function followLauncher() {
  if (!process.env[TETHERED]) return;
  delete process.env[TETHERED];

  const die = () => process.kill(process.pid, 'SIGKILL');
  if (!process.connected) die();
  process.on('disconnect', die);

  const seenAt = watchSignals();
  process.on('message', (message) => {
    const signal = RELAYED_SIGNALS.find((name) => name === message);
    if (!signal) return;
    setTimeout(() => {
      const isEcho = performance.now() - (seenAt.get(signal) ?? -Infinity) < ECHO_MS;
      if (!isEcho) process.kill(process.pid, signal);
    }, SETTLE_MS);
  });
  process.channel?.unref();
}

/**
 * A terminal signals both processes, and `kill` only the launcher, which cannot tell them apart.
 * So this end notes what it got itself. A listener would stop a signal from ending the process.
 */
function watchSignals() {
  /** @type {Map<string, number>} */
  const seenAt = new Map();
  process.emit = new Proxy(process.emit, {
    apply(emit, target, args) {
      if (RELAYED_SIGNALS.includes(args[0])) seenAt.set(args[0], performance.now());
      return Reflect.apply(emit, target, args);
    },
  });
  return seenAt;
}
