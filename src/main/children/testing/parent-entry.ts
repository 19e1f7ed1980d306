import { startChild } from '../child.ts';

// Starts the wrapper and never ends it.
const child = await startChild({
  command: process.execPath,
  args: ['wrapper-entry.ts'],
  baseFolder: import.meta.dirname,
});
child.stdout.pipe(process.stdout);
process.stdin.on('data', () => process.exit(0));
