import { stripVTControlCharacters } from 'node:util';
import { isSpecType, type Transport } from '@modelcontextprotocol/client';
import { startChild, type Child } from '../../children/child.ts';
import type { Command } from '../../children/resolve-command.ts';
import { sentenceOf } from '../causes.ts';
import { isSmallTalk } from '../chatter.ts';
import { CHATTER_ENDLESS, MAX_MESSAGE_BYTES, MESSAGE_TOO_LARGE } from '../limits.ts';
import { CLOSED, type Link } from './link.ts';
import { readLines } from '../../children/read-lines.ts';
import { tailOf } from '../server-log.ts';
import type { Traffic } from '../traffic.ts';

const STDERR_TAIL_LENGTH = 2000;

export class StdioLink implements Link {
  readonly kind = 'stdio';
  readonly probeWaitMs = 1500;
  loss: string | null = null;
  readonly #command: Command;
  readonly #traffic: Traffic;
  #starting: Promise<Child> | undefined;
  #transport: Transport | undefined;
  #stderrTail = '';
  #closed = false;

  constructor(command: Command, traffic: Traffic) {
    this.#command = command;
    this.#traffic = traffic;
  }

  async open(): Promise<Transport> {
    if (this.loss !== null) await this.#endChild();
    if (this.#closed) throw new Error(CLOSED);
    const child = await (this.#starting ??= this.#start());
    const transport: Transport & { pid: null; stderr: null } = {
      // The SDK takes these two to mean stdio, where silence after the probe means legacy.
      pid: null,
      stderr: null,
      start: async () => {},
      send: async (message) => {
        if (this.loss !== null) throw new Error(this.loss);
        const frame = JSON.stringify(message);
        this.#traffic.sent(frame);
        child.stdin.write(`${frame}\n`);
      },
      // The process stays, so that another try at the handshake need not start it again.
      close: async () => {
        if (this.#transport === transport) this.#detach();
      },
    };
    this.#transport = transport;
    return transport;
  }

  async listening(): Promise<void> {}

  explain(error: unknown): string {
    const cause = this.loss ?? sentenceOf(error);
    const stderr = stripVTControlCharacters(this.#stderrTail).trim();
    return stderr ? `${cause} Its last output on stderr:\n${stderr}` : cause;
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#lose(CLOSED);
    await this.#endChild();
  }

  async #start(): Promise<Child> {
    [this.loss, this.#stderrTail] = [null, ''];
    const child = await startChild(this.#command);
    const cutOff = (why: string) => {
      this.#lose(why);
      child.stdout.destroy();
      void child.end();
    };
    readLines(child.stdout, {
      maxBytes: MAX_MESSAGE_BYTES,
      onLine: (line) => {
        this.#receive(line);
        if (this.#traffic.isFlooded && this.loss === null) cutOff(CHATTER_ENDLESS);
      },
      onTooLong: () => cutOff(MESSAGE_TOO_LARGE),
    });
    // With its output closed it can never answer, even if it goes on running.
    child.stdout.on('end', () => void child.end());
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.#stderrTail = tailOf(this.#stderrTail + text, STDERR_TAIL_LENGTH);
      this.#traffic.log('stderr', text);
    });
    void child.ended.then((how) => {
      this.#traffic.flushLogs();
      this.#lose(`It ${how}.`);
    });
    return child;
  }

  async #endChild(): Promise<void> {
    const child = await this.#starting?.catch(() => undefined);
    await child?.end();
    this.#starting = undefined;
  }

  #receive(line: string): void {
    const messages = this.#traffic.received(line);
    if (messages.length === 0 && line.trim() !== '') this.#traffic.log('stdout', `${line}\n`);
    for (const message of messages) {
      // The SDK is slow to check each of these, and has no use for them.
      if (isSmallTalk(message)) continue;
      if (isSpecType.JSONRPCMessage(message)) this.#transport?.onmessage?.(message);
    }
  }

  #lose(why: string): void {
    this.loss ??= why;
    this.#detach();
  }

  #detach(): void {
    const transport = this.#transport;
    this.#transport = undefined;
    transport?.onclose?.();
  }
}
