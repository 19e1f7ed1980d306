import { createScanner, findNodeAtLocation, parseTree } from 'jsonc-parser';
import { InputError, messageOf } from '../../../shared/errors.ts';
import { isJsonObject } from '../../../shared/json.ts';
import { parseJsonText } from '../../files/json-text.ts';
import type { Row } from './fields.ts';

interface Piece {
  line: number;
  text: string;
}

/** The values that follow one another, whether each has one line or many. */
function piecesOf(text: string): Piece[] {
  const scanner = createScanner(text, true);
  const pieces: Piece[] = [];
  let open: { line: number; offset: number } | undefined;
  let depth = 0;
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    const offset = scanner.getTokenOffset();
    const mark = text.charAt(offset);
    if (!open && mark === ',') continue;
    if (!open && mark === '#') {
      const end = text.indexOf('\n', offset);
      scanner.setPosition(end < 0 ? text.length : end);
      continue;
    }
    open ??= { line: scanner.getTokenStartLine() + 1, offset };
    if (mark === '{' || mark === '[') depth++;
    if (mark === '}' || mark === ']') depth--;
    if (depth > 0) continue;
    pieces.push({ line: open.line, text: text.slice(open.offset, scanner.getPosition()) });
    open = undefined;
    depth = 0;
  }
  return open ? [...pieces, { line: open.line, text: text.slice(open.offset) }] : pieces;
}

function valueOf({ line, text }: Piece): unknown {
  try {
    return parseJsonText(text, 'the record');
  } catch (error) {
    const cause = messageOf(error)
      .replace(
        /(?<=line )\d+(?=, column \d+\W*(Keep one\.)?$)/,
        (own) => `${Number(own) + line - 1}`,
      )
      .replace(/\.$/, '');
    throw new InputError(`line ${line}: ${cause}`);
  }
}

function rowOf(value: unknown, line: number): Row {
  if (!isJsonObject(value)) throw new InputError(`line ${line}: a case must be a JSON object`);
  return { line, values: new Map(Object.entries(value)) };
}

function rowsOf(piece: Piece): Row[] {
  const value = valueOf(piece);
  const list = isJsonObject(value) ? value.cases : value;
  if (!Array.isArray(list)) return [rowOf(value, piece.line)];
  const root = parseTree(piece.text);
  const nodes = root && findNodeAtLocation(root, list === value ? [] : ['cases'])?.children;
  let { line } = piece;
  return list.map((item, index) => {
    const gap = piece.text.slice(nodes?.[index - 1]?.offset ?? 0, nodes?.[index]?.offset);
    line += gap.split('\n').length - 1;
    return rowOf(item, line);
  });
}

/** JSON Lines, a JSON array, or another suite. */
export function jsonRows(text: string): Row[] {
  return piecesOf(text.replace(/\r\n?/g, '\n')).flatMap(rowsOf);
}
