import { createInterface } from 'node:readline/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { InTurn } from '../../shared/in-turn.ts';
import type { ApprovalAnswer } from '../../shared/trace/event.ts';
import type { ApprovalRequest, AskUser } from '../agent/approval-gate.ts';
import { printable, styled, tell } from './terminal.ts';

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

async function prompt(request: ApprovalRequest, signal: AbortSignal): Promise<ApprovalAnswer> {
  const offersAlways = request.reason === 'not-read-only';
  tell(describe(request));
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // While it reads a line, the terminal takes Ctrl-C for itself.
  terminal.on('SIGINT', () => process.emit('SIGINT'));
  try {
    const question = `Allow it? [y]es, once${offersAlways ? ' / [a]lways in this run' : ''} / [N]o: `;
    const typed = (await terminal.question(question, { signal })).trim().toLowerCase();
    if (/^(y|yes|o|once)$/.test(typed)) return 'once';
    return offersAlways && /^(a|always)$/.test(typed) ? 'always' : 'deny';
  } catch {
    // Ctrl-D, or the question lapsed.
    return 'deny';
  } finally {
    terminal.close();
  }
}

/** Null without a terminal. `inTurn` keeps other output away while a question is open. */
export function askInTerminal(inTurn: InTurn): AskUser | null {
  if (!process.stdin.isTTY) return null;
  return (request, signal) =>
    inTurn(async () => {
      // An "always" to the question before needs a moment to answer this one too.
      await nextTurn();
      return signal.aborted ? 'deny' : prompt(request, signal);
    });
}
