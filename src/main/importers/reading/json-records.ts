import { MAX_JSON_DEPTH } from '../../../shared/limits.ts';
import { JsonFault, parseRecord } from './exact-json.ts';
import { NOT_TEXT } from './text-chunks.ts';

export type JsonRecord = { line: number } & ({ value: unknown; list: number } | { damage: string });

export interface ScanLimits {
  /** In characters. */
  maxRecordLength: number;
  /** A document is cut after this many characters, inside an array under one of `batchKeys`. */
  batchLength: number;
  batchKeys: ReadonlySet<string>;
}

interface Container {
  closer: string;
  /** Where it opens in the record's text. */
  start: number;
  /** It is reached through batch keys alone. */
  isBatch: boolean;
}

const KEY_WINDOW = 80;
const BETWEEN_RECORDS = /[^ \t,\uFEFF\u00A0]/g;
const STRUCTURE = /["{}[\]\n/#]/g;
const STRING_STOP = /["\\\n]/g;
const LINE_END = /\n/g;
const STAR_OR_LINE_END = /[*\n]/g;
const SCALAR_END = /[,\]\n]/g;

/**
 * Finds where records start and end, and leaves the parsing to `JSON.parse`. A streaming parser
 * would be several times slower, and could not go on after a damaged line.
 */
class RecordScanner {
  readonly #chunks: Iterator<string>;
  readonly #limits: ScanLimits;
  /** Text to read again after damage, last first. */
  #unread: string[] = [];
  #chunk = '';
  #at = 0;
  #line = 1;
  /** The open record: its text from earlier chunks, and where it goes on in this one. */
  #held: string[] | null = null;
  #heldLength = 0;
  #from = 0;

  constructor(chunks: Iterable<string>, limits: ScanLimits) {
    this.#chunks = chunks[Symbol.iterator]();
    this.#limits = limits;
  }

  get #length(): number {
    return this.#heldLength + this.#at - this.#from;
  }

  #nextChunk(): boolean {
    const next: string | undefined = this.#unread.pop() ?? this.#chunks.next().value;
    if (next === undefined) return false;
    if (this.#held) {
      this.#held.push(this.#chunk.slice(this.#from));
      this.#heldLength += this.#chunk.length - this.#from;
    }
    [this.#chunk, this.#at, this.#from] = [next, 0, 0];
    if (this.#held && this.#heldLength > this.#limits.maxRecordLength) {
      const limit = `the limit of ${this.#limits.maxRecordLength / 2 ** 20} MB`;
      throw new JsonFault(`one record is larger than ${limit}`, 0);
    }
    return true;
  }

  /** The next character, without taking it. Empty at the end. */
  #peek(): string {
    while (this.#at >= this.#chunk.length) if (!this.#nextChunk()) return '';
    return this.#chunk.charAt(this.#at);
  }

  #take(): string {
    const character = this.#peek();
    if (character !== '') this.#at++;
    if (character === '\n') this.#line++;
    return character;
  }

  /** Moves up to the next character of a class, which must include the line feed. */
  #seek(pattern: RegExp): string {
    while (this.#peek() !== '') {
      pattern.lastIndex = this.#at;
      const isFound = pattern.test(this.#chunk);
      this.#at = isFound ? pattern.lastIndex - 1 : this.#chunk.length;
      if (isFound) return this.#chunk.charAt(this.#at);
    }
    return '';
  }

  #hold(text: string): void {
    [this.#held, this.#heldLength, this.#from] = [[text], text.length, this.#at];
  }

  #heldText(): string {
    return (this.#held ?? []).join('') + this.#chunk.slice(this.#from, this.#at);
  }

  /** After the opening quote. False if the line ends first. */
  #skipString(): boolean {
    for (;;) {
      const stop = this.#seek(STRING_STOP);
      if (stop === '' || stop === '\n') return false;
      this.#at++;
      if (stop === '"') return true;
      if (this.#peek() !== '\n') this.#take();
    }
  }

  /** After a `#` or a `/`. False if that starts no comment. */
  #skipComment(opener: string): boolean {
    if (opener === '#' || this.#peek() === '/') this.#seek(LINE_END);
    else if (this.#peek() === '*') {
      this.#at++;
      while (this.#seek(STAR_OR_LINE_END) && !(this.#take() === '*' && this.#peek() === '/'));
      this.#take();
    } else return false;
    return true;
  }

  /** The last few characters that were read. */
  #justRead(): string {
    let text = this.#chunk.slice(Math.max(this.#from, this.#at - KEY_WINDOW), this.#at);
    for (let back = 1; text.length < KEY_WINDOW && back <= (this.#held?.length ?? 0); back++) {
      text = (this.#held?.at(-back) ?? '').slice(-KEY_WINDOW) + text;
    }
    return text;
  }

  #open(opener: string, parent: Container | undefined): Container {
    const keyOf = () => /"(\w+)"\s*:\s*.$/.exec(this.#justRead())?.[1] ?? '';
    const isBatch =
      !parent || (parent.isBatch && (parent.closer === ']' || this.#limits.batchKeys.has(keyOf())));
    return { closer: opener === '{' ? '}' : ']', start: this.#length - 1, isBatch };
  }

  /** After a comma: closes the record, and opens the next with the same surroundings. */
  #cut(open: Container[]): string {
    const text = this.#heldText();
    let surroundings = '';
    for (const [depth, container] of open.entries()) {
      const opening = text.slice(container.start, open[depth + 1]?.start);
      container.start = surroundings.length;
      surroundings += container.closer === ']' ? '[' : opening;
    }
    this.#hold(surroundings);
    return text.trimEnd().slice(0, -1) + open.reduce((closers, { closer }) => closer + closers, '');
  }

  /** Gives the text of the object or array that starts here, in batches if it is huge. */
  *#scan(): Generator<string> {
    const firstLine = this.#line;
    const fault = (message: string) => new JsonFault(message, this.#line - firstLine);
    const open: Container[] = [];
    let cutAt = this.#limits.batchLength;
    do {
      const outer = open.at(-1);
      const startsItem = this.#seek(STRUCTURE) === '{' && outer?.isBatch && outer.closer === ']';
      if (startsItem && this.#length > cutAt && /,\s*$/.test(this.#justRead())) {
        yield this.#cut(open);
        cutAt = this.#length * 2 + this.#limits.batchLength;
      }
      const found = this.#take();
      if (found === '') throw new JsonFault('not valid JSON (it is cut off)', 0);
      if (found === '"' && !this.#skipString()) throw fault('not valid JSON (a text is cut off)');
      if (found === '/' || found === '#') this.#skipComment(found);
      if (found === '{' || found === '[') open.push(this.#open(found, outer));
      if (open.length > MAX_JSON_DEPTH) throw fault(`nested more than ${MAX_JSON_DEPTH} deep`);
      if (found === '\n' && this.#peek() === '{' && !/[[,:]\s*$|^\s*$/.test(this.#justRead())) {
        throw new JsonFault('not valid JSON (it is cut off)', 0);
      }
      if (found !== '}' && found !== ']') continue;
      if (open.pop()?.closer !== found) throw fault(`not valid JSON (a stray ${found})`);
    } while (open.length > 0);
    yield this.#heldText();
  }

  /** Goes back to the damaged record's second line: it may have swallowed sound ones. */
  #rewind(firstLine: number): void {
    const text = this.#heldText();
    this.#held = null;
    const lineEnd = text.indexOf('\n');
    if (lineEnd < 0) return;
    this.#unread.push(this.#chunk.slice(this.#at));
    [this.#chunk, this.#at, this.#line] = [text, lineEnd, firstLine];
  }

  #skipIndent(): number {
    let indent = 0;
    for (; this.#peek() === ' ' || this.#peek() === '\t'; indent++) this.#at++;
    return indent;
  }

  /** Moves to the next line that is no part of the damaged record, and gives its indent. */
  #skipDeeperThan(indent: number): number {
    while (this.#seek(LINE_END)) {
      this.#take();
      const own = this.#skipIndent();
      const first = this.#peek();
      const isOwnPart = own > indent || /["},\n]/.test(first) || (own === indent && first === ']');
      if (!isOwnPart) return own;
    }
    return 0;
  }

  /** Gives the damage, if there was any. */
  *#record(list: number): Generator<JsonRecord, JsonRecord | undefined> {
    let line = this.#line;
    this.#hold('');
    try {
      for (const text of this.#scan()) {
        try {
          yield { line, list, value: parseRecord(text) };
        } catch (error) {
          // With sound brackets on one line, what follows on that line is sound too.
          if (!(error instanceof JsonFault) || text.includes('\n')) throw error;
          yield { line, damage: text.includes(NOT_TEXT) ? 'not UTF-8 text' : error.message };
        }
        line = this.#line;
      }
      this.#held = null;
      return undefined;
    } catch (error) {
      if (!(error instanceof JsonFault)) throw error;
      const lines = this.#heldText().split('\n', error.linesDown + 2);
      // A line of JSONL that is cut off shows only on a later one.
      const linesDown = lines[1]?.startsWith('{') ? 0 : error.linesDown;
      const damage = lines[linesDown]?.includes(NOT_TEXT) ? 'not UTF-8 text' : error.message;
      this.#rewind(line);
      return { line: line + linesDown, damage };
    }
  }

  *records(): Generator<JsonRecord> {
    let [lists, indent] = [0, 0];
    let list: { number: number; line: number } | null = null;
    for (let next; (next = this.#seek(BETWEEN_RECORDS));) {
      const line = this.#line;
      if (next === '{' || (next === '[' && list)) {
        const damage: JsonRecord | undefined = yield* this.#record(list?.number ?? 0);
        if (!damage) continue;
        yield damage;
        if (list?.line === line) list = null;
        indent = this.#skipDeeperThan(indent);
        continue;
      }
      this.#take();
      if (next === '\n') indent = this.#skipIndent();
      else if (next === '[') list = { number: ++lists, line };
      else if (next === ']' && list) list = null;
      else if (!(/[/#]/.test(next) && this.#skipComment(next))) {
        yield { line, damage: 'not a JSON object' };
        if (next === '"') this.#skipString();
        this.#seek(list ? SCALAR_END : LINE_END);
      }
    }
    if (list) yield { line: list.line, damage: 'the array that opens here is never closed' };
  }
}

/** The records of JSON, JSONL or one document after another. Damage costs only its own record. */
export function jsonRecords(chunks: Iterable<string>, limits: ScanLimits): Iterable<JsonRecord> {
  return new RecordScanner(chunks, limits).records();
}
