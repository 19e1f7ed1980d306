import { useState, type ReactNode } from 'react';
import { plural } from '../../shared/text.ts';
import { CopyButton } from '../ui/button.tsx';
import { excerptOf } from './excerpt.ts';
import { TextButton } from './fold.tsx';
import { WholeText } from './whole-text.tsx';
import './text-block.css';

/** Past this, a text opens in Monaco, which lays out only what is on screen. */
const MAX_INLINE_LENGTH = 40_000;

interface LongTextProps {
  text: string;
  /** About how many lines show before it folds. */
  lines: number;
  children: (shown: string) => ReactNode;
}

export function LongText({ text, lines, children }: LongTextProps) {
  const [whole, setWhole] = useState(false);
  const excerpt = excerptOf(text, lines);
  const folds = excerpt.length < text.length;
  return (
    <>
      {whole && text.length > MAX_INLINE_LENGTH ? (
        <div className="editor-box">
          <WholeText value={text} language="plaintext" label="Whole text" />
        </div>
      ) : (
        children(folds && !whole ? `${excerpt}…` : text)
      )}
      {folds && (
        <TextButton onClick={() => setWhole(!whole)}>
          {whole ? 'Show less' : `Show all ${plural(text.length, 'character')}`}
        </TextButton>
      )}
    </>
  );
}

interface TextBlockProps {
  text: string;
  lines?: number;
  /** Sets it in the reading font, for words that people wrote. */
  prose?: boolean;
}

/** A text verbatim, folded when it is long. */
export function TextBlock({ text, lines = 12, prose = false }: TextBlockProps) {
  if (text === '') return <p className="absent">Empty text</p>;
  return (
    <div className="text-block">
      <CopyButton floating="corner" text={text} label="Copy this text" />
      <LongText text={text} lines={lines}>
        {(shown) => <div className={prose ? 'verbatim' : 'verbatim mono'}>{shown}</div>}
      </LongText>
    </div>
  );
}
