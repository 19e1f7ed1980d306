import { CommanderError } from 'commander';
import { InputError, messageOf } from '../../shared/errors.ts';
import { errorCode, fileProblem } from '../files/text-file.ts';
import { createProgram } from './program.ts';
import { printable, tell } from './terminal.ts';

const FAILED = 1;
const BAD_INPUT = 2;

// A reader such as `head` may leave early. A run still ends in order and is recorded.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error) => {
    if (errorCode(error) === 'EPIPE') return;
    process.exitCode = FAILED;
    if (stream === process.stderr) return;
    tell(`loopscope: ${fileProblem('write', 'the output', error).message}`);
  });
}

try {
  // Inside Electron, commander would otherwise count the arguments differently.
  await createProgram().parseAsync(process.argv, { from: 'node' });
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : BAD_INPUT;
  } else {
    tell(`loopscope: ${printable(messageOf(error))}`);
    process.exitCode = error instanceof InputError ? BAD_INPUT : FAILED;
  }
}
