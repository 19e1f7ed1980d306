import { LongText } from './text-block.tsx';
import './json-tree.css';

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

/** Colours JSON without changing a character of it, valid or not. */
export function JsonText({ text, lines = 24 }: { text: string; lines?: number }) {
  if (text === '') return <p className="absent">Empty text</p>;
  return (
    <div className="text-block">
      <LongText text={text} lines={lines}>
        {(shown) => <div className="json-tree verbatim mono">{colour(shown)}</div>}
      </LongText>
    </div>
  );
}
