import { constants } from 'node:os';
import type { ProcessTree } from './process-tree.ts';

const FATAL_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const POLITE_WAIT_MS = 300;
const POLL_MS = 10;

const trees = new Set<ProcessTree>();

/** Blocks, because nothing asynchronous runs once the process is exiting. */
function endAllNow(): void {
  const running = () => [...trees].filter((tree) => tree.isRunning());
  for (const tree of running()) tree.signal('SIGTERM');
  const deadline = performance.now() + POLITE_WAIT_MS;
  while (running().length > 0 && performance.now() < deadline) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, POLL_MS);
  }
  for (const tree of running()) tree.signal('SIGKILL');
}

/** A signal that nobody else handles ends the process with no `exit` event. */
function onSignal(signal: NodeJS.Signals): void {
  if (process.listenerCount(signal) > 1) return;
  endAllNow();
  stopListening();
  // Windows reports a closed console as SIGHUP, but cannot send that.
  if (process.platform === 'win32') process.exit(128 + constants.signals[signal]);
  process.kill(process.pid, signal);
}

function startListening(): void {
  process.on('exit', endAllNow);
  // First in line, so that another's `once` listener is still there to be counted.
  for (const signal of FATAL_SIGNALS) process.prependListener(signal, onSignal);
}

function stopListening(): void {
  process.off('exit', endAllNow);
  for (const signal of FATAL_SIGNALS) process.off(signal, onSignal);
}

/** Ends the tree when this process ends, unless the returned function is called first. */
export function endOnExit(tree: ProcessTree): () => void {
  if (trees.size === 0) startListening();
  trees.add(tree);
  return () => {
    if (trees.delete(tree) && trees.size === 0) stopListening();
  };
}
