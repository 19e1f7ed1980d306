import { spawn } from 'node:child_process';

// A wrapper that leaves when its input closes (unless told to stay),
// around a server that leaves only by force.
const server = `process.on('SIGTERM', () => console.error('asked politely'));
  console.log(process.pid);
  setTimeout(() => {}, 120_000);`;
const detached = process.argv.includes('detached');
spawn(process.execPath, ['-e', server], { stdio: ['ignore', 'inherit', 'inherit'], detached });
if (!process.argv.includes('--stay')) process.stdin.resume().on('end', () => process.exit(0));
