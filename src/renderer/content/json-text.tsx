import { CopyButton } from '../ui/button.tsx';
import { LongText } from './text-block.tsx';
import './json-tree.css';

const MAX_HANG = 16;
const TOKEN = /("(?:[^"\\\n]|\\.)*"?|-?\b\d[\d.eE+-]*|\b(?:true|false|null)\b)/;

function typeOf(token: string, following = ''): string {
  if (token.startsWith('"')) return following.trimStart().startsWith(':') ? 'key' : 'string';
  return /\d/.test(token) ? 'number' : 'keyword';
}

function colour(text: string) {
  // Splitting on a group puts the tokens at the odd places.
  return text.split(TOKEN).map((piece, index, pieces) =>
    index % 2 === 0 ? (
      piece
    ) : (
      <span key={index} data-json={typeOf(piece, pieces[index + 1])}>
        {piece}
      </span>
    ),
  );
}

/** A line that wraps goes on under its own indent, so that the nesting stays readable. */
function hang(line: string, index: number) {
  const indent = `${Math.min(MAX_HANG, line.search(/[^ ]|$/))}ch`;
  return (
    <div key={index} style={{ paddingLeft: indent, textIndent: `-${indent}` }}>
      {colour(line)}
    </div>
  );
}

/** Colours JSON without changing a character of it, valid or not. */
export function JsonText({ text, lines = 24 }: { text: string; lines?: number }) {
  if (text === '') return <p className="absent">Empty text</p>;
  return (
    <div className="text-block">
      <CopyButton floating="corner" text={text} label="Copy this text" />
      <LongText text={text} lines={lines}>
        {(shown) => (
          <div className="json-tree json-text verbatim mono">
            {shown.split(/(?<=\n)/).map(hang)}
          </div>
        )}
      </LongText>
    </div>
  );
}
