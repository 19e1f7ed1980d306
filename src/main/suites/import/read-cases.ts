import { InputError } from '../../../shared/errors.ts';
import { MAX_CASES, type SuiteCase } from '../../../shared/suite/suite.ts';
import { clip, plural } from '../../../shared/text.ts';
import { decodeText, refuseOversized } from '../../files/text-file.ts';
import { MAX_SUITE_BYTES } from '../suite-file.ts';
import { csvRows } from './csv-rows.ts';
import type { Row } from './fields.ts';
import { jsonRows } from './json-rows.ts';
import { caseOfRow, type RowCase } from './row-case.ts';

const MAX_PROBLEMS_SHOWN = 5;
const ZIP_MARK = 'PK\u0003\u0004';

export interface ReadCases {
  cases: SuiteCase[];
  /** What was left out or assumed. */
  notes: string[];
}

/** Cases that a model wrote often come in a code fence. The lines keep their numbers. */
function unfenced(text: string): string {
  const opening = /^\s*```\w*/.exec(text)?.[0];
  const whole = text.trimEnd();
  if (!opening || !whole.endsWith('```')) return text;
  return opening.replace(/\S/g, '') + whole.slice(opening.length, -3);
}

function rowsIn(text: string): Row[] {
  const first = /^[ \t]*(?!#|\/\/|\/\*)\S/m.exec(text)?.[0].trim();
  if (first === undefined) return [];
  return first === '{' || first === '[' ? jsonRows(text) : csvRows(text);
}

function readRows(rows: readonly Row[]): RowCase[] {
  if (rows.length === 0) throw new InputError('it has no cases');
  if (rows.length > MAX_CASES) {
    throw new InputError(`it has more than the limit of ${plural(MAX_CASES, 'case')}`);
  }
  const problems: string[] = [];
  const read = rows.flatMap((row) => {
    try {
      return [caseOfRow(row)];
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.push(`line ${row.line}: ${error.message.replace(/\.$/, '')}`);
      return [];
    }
  });
  if (problems.length === 0) return read;
  const more = problems.splice(MAX_PROBLEMS_SHOWN).length;
  throw new InputError([...problems, ...(more > 0 ? [`and ${more} more`] : [])].join('; '));
}

function notesOn(read: readonly RowCase[]): string[] {
  const ignored = [...new Set(read.flatMap((row) => row.ignored))];
  const blank = read.filter((row) => row.isBlank).length;
  return [
    ...(ignored.length > 0 ? [`Not imported: ${clip(ignored.join(', '), 200)}.`] : []),
    ...(blank > 0
      ? [`An empty expected tool was read as no call, in ${plural(blank, 'case')}.`]
      : []),
  ];
}

/** JSONL or CSV, told apart by the content. One bad line refuses the whole file. */
export function readCases(bytes: Uint8Array, name: string): ReadCases {
  refuseOversized(bytes.length, MAX_SUITE_BYTES, name);
  if (String.fromCharCode(...bytes.subarray(0, ZIP_MARK.length)) === ZIP_MARK) {
    throw new InputError(`${name} is a workbook or an archive. Save the sheet as CSV.`);
  }
  const text = decodeText(bytes, name);
  try {
    const read = readRows(rowsIn(unfenced(text)));
    return { cases: read.map((row) => row.case), notes: notesOn(read) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`Cannot import ${name}: ${error.message}.`);
  }
}

export function repeatNotes(read: number, added: number): string[] {
  return added < read ? [`Left out as already in the suite: ${plural(read - added, 'case')}.`] : [];
}
