import { createInterface } from 'node:readline/promises';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { InTurn } from '../../shared/in-turn.ts';
import type { ApprovalAnswer } from '../../shared/trace/event.ts';
import type { ApprovalRequest, AskUser } from '../agent/approval-gate.ts';
import { printable, styled, tell } from './terminal.ts';

const CTRL_C = '\u0003';
const TYPE_AHEAD_MS = 20;

function describe({ tool, arguments: args, destructive, reason }: ApprovalRequest): string {
  const isDeclared = tool.origin?.definition.annotations?.destructiveHint === true;
  const warning = isDeclared
    ? 'Warning: this tool is destructive. It can delete or overwrite things.'
    : 'Warning: this tool may be destructive. Its server does not say otherwise.';
  return [
    `\nThe model wants to call ${styled('bold', tool.name, process.stderr)} on ${printable(tool.origin?.server ?? '')} with`,
    printable(JSON.stringify(args, null, 2)),
    ...(reason === 'outcome-unknown'
      ? ['It was sent before the run stopped, and may have taken effect. This would send it again.']
      : []),
    ...(destructive ? [styled('red', warning, process.stderr)] : []),
  ].join('\n');
}

// While it reads keys, the terminal takes Ctrl-C for itself. Listeners expect the signal's name.
const interrupt = () => process.emit('SIGINT', 'SIGINT');

/** A stray "y" must not answer a question that nobody has read. */
async function dropTypeAhead(): Promise<void> {
  const drop = (keys: Buffer | string) => keys.includes(CTRL_C) && interrupt();
  // Raw mode also releases a line that has no Enter yet.
  process.stdin.setRawMode(true).on('data', drop).resume();
  await sleep(TYPE_AHEAD_MS);
  // A busy process can run the timer before it has looked at its input.
  await nextTurn();
  process.stdin.off('data', drop).pause().setRawMode(false);
}

function answerOf(typed: string, offersAlways: boolean): ApprovalAnswer | null {
  if (/^(y|yes|o|once)$/.test(typed)) return 'once';
  if (/^(n|no|d|deny|)$/.test(typed)) return 'deny';
  return offersAlways && /^(a|always)$/.test(typed) ? 'always' : null;
}

async function prompt(request: ApprovalRequest, signal: AbortSignal): Promise<ApprovalAnswer> {
  const offersAlways = request.reason === 'not-read-only';
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  terminal.on('SIGINT', interrupt);
  tell(describe(request));
  try {
    const question = `Allow it? [y]es, once${offersAlways ? ' / [a]lways in this run' : ''} / [N]o: `;
    for (;;) {
      const typed = await terminal.question(question, { signal });
      const answer = answerOf(typed.trim().toLowerCase(), offersAlways);
      if (answer) return answer;
      tell(offersAlways ? 'Type y, a or n.' : 'Type y or n.');
    }
  } catch {
    // Ctrl-D, or the question lapsed.
    return 'deny';
  } finally {
    terminal.close();
  }
}

/**
 * Null without a terminal. `inTurn` keeps other output away while a question is open, and `catchUp`
 * prints what has happened so far.
 */
export function askInTerminal(inTurn: InTurn, catchUp: () => Promise<void>): AskUser | null {
  if (!process.stdin.isTTY) return null;
  return (request, signal) =>
    inTurn(async () => {
      // The answer before needs a moment to be recorded and, if it was "always", to answer this too.
      await nextTurn();
      if (signal.aborted) return 'deny';
      await catchUp();
      await dropTypeAhead();
      return signal.aborted ? 'deny' : prompt(request, signal);
    });
}
