import { CsvError, parse } from 'csv-parse/sync';
import { InputError } from '../../../shared/errors.ts';
import { fieldsAmong, type Row } from './fields.ts';

const DELIMITERS = [',', '\t', ';', '|'];
/** A title and a few notes may stand above the header. */
const HEADER_WITHIN_LINES = 30;

interface Line {
  line: number;
  cells: string[];
}

function readLines(text: string, delimiter: string, firstLine: number): Line[] {
  const lines: Line[] = [];
  try {
    parse(text, {
      delimiter,
      record_delimiter: '\n',
      relax_column_count: true,
      relax_quotes: true,
      ltrim: true,
      on_record(cells: string[], { lines: last }) {
        const breaks = cells.join('').split('\n').length - 1;
        lines.push({ line: firstLine - 1 + last - breaks, cells });
        return null;
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const last = lines.at(-1);
    const line = last ? last.line + last.cells.join('').split('\n').length : firstLine;
    throw new InputError(`line ${line}: a quotation mark is never closed`);
  }
  return lines.map(({ line, cells }) => ({ line, cells: cells.map((cell) => cell.trim()) }));
}

function isHeader(line: string, delimiter: string): boolean {
  const fields = fieldsAmong(line.split(delimiter));
  return fields.has('expect') && (fields.has('prompt') || fields.has('messages'));
}

function findHeader(lines: readonly string[]): { index: number; delimiter: string } {
  for (const [index, line] of lines.slice(0, HEADER_WITHIN_LINES).entries()) {
    const delimiter = DELIMITERS.find((candidate) => isHeader(line, candidate));
    if (delimiter) return { index, delimiter };
  }
  throw new InputError(
    'line 1: no header names a column for the prompt and one for the expected tool, such as "prompt,expect"',
  );
}

export function csvRows(text: string): Row[] {
  const all = text.split(/\r\n|\r|\n/);
  const { index, delimiter } = findHeader(all);
  const [header, ...lines] = readLines(all.slice(index).join('\n'), delimiter, index + 1);
  const names = header?.cells ?? [];
  const repeated = names.find((name, column) => name && names.indexOf(name) < column);
  if (repeated) throw new InputError(`line ${index + 1}: two columns are named "${repeated}"`);

  const isComment = ({ cells: [first = '', ...rest] }: Line) =>
    first.startsWith('#') && rest.length === 0;
  return lines
    .filter((line) => line.cells.some(Boolean) && !isComment(line))
    .filter(({ cells }) => names.some((name, column) => name !== cells[column]))
    .map(({ line, cells }) => {
      if (all[line - 1]?.startsWith('# ')) {
        throw new InputError(
          `line ${line}: this could be a comment or a case. Remove it, or put quotation marks around its first cell`,
        );
      }
      if (cells.slice(names.length).some(Boolean)) {
        throw new InputError(
          `line ${line}: it has ${cells.length} cells, but the header has ${names.length}. Put quotation marks around a cell that holds ${JSON.stringify(delimiter)}`,
        );
      }
      const named = cells.flatMap((cell, column) => {
        const name = names[column];
        return name ? [[name, cell] as const] : [];
      });
      return { line, values: new Map(named) };
    });
}
