import { Download } from 'lucide-react';
import { useMemo, useState, type KeyboardEvent } from 'react';
import { saveFile } from '../data/save-file.ts';
import { CodeEditor } from '../editor/editor.tsx';
import type { CodeEditorProps } from '../editor/monaco-views.tsx';
import { countLeading } from '../playback/numbers.ts';
import { IconButton } from '../ui/button.tsx';
import { Input } from '../ui/fields.tsx';
import { Pager } from './pager.tsx';
import { findAfter, pageStarts } from './text-pages.ts';
import './whole-text.css';

/** Past this, the editor takes seconds to wrap a text, or stops wrapping and cuts its lines. */
const MAX_UNPAGED_LENGTH = 1_000_000;
const CONTEXT_LENGTH = 24;

type WholeTextProps = Pick<CodeEditorProps, 'value' | 'language' | 'label'>;

function Match({ text, at, length }: { text: string; at: number; length: number }) {
  if (at < 0) return <output className="absent">The text does not have these exact words.</output>;
  return (
    <output className="muted mono truncate">
      {text.slice(Math.max(0, at - CONTEXT_LENGTH), at)}
      <mark>{text.slice(at, at + length)}</mark>
      {text.slice(at + length, at + length + 4 * CONTEXT_LENGTH)}
    </output>
  );
}

function PagedText({ value: text, label }: WholeTextProps) {
  const starts = useMemo(() => pageStarts(text), [text]);
  const [chosen, setPage] = useState(0);
  const page = Math.min(chosen, starts.length - 1);
  const [words, setWords] = useState('');
  const [found, setFound] = useState<number | null>(null);

  function findNext({ key }: KeyboardEvent): void {
    if (key !== 'Enter' || words === '') return;
    const at = findAfter(text, words, found ?? starts[page]! - 1);
    setFound(at);
    if (at >= 0) setPage(countLeading(starts, (start) => start <= at) - 1);
  }

  return (
    <div className="whole-text">
      <div className="row">
        <Pager page={page} pages={starts.length} onChange={setPage}>
          Page {page + 1} of {starts.length}
        </Pager>
        <Input
          type="search"
          aria-label="Find in all pages"
          placeholder="Find in all pages"
          value={words}
          onChange={(typed) => {
            setWords(typed);
            setFound(null);
          }}
          onKeyDown={findNext}
        />
        <IconButton
          icon={Download}
          label="Save the whole text"
          onClick={() => saveFile({ fileName: 'text.txt', text })}
        />
      </div>
      {found !== null && <Match text={text} at={found} length={words.length} />}
      <CodeEditor
        value={text.slice(starts[page], starts[page + 1])}
        language="plaintext"
        label={label}
      />
    </div>
  );
}

/** A text of any length, to read. It fills its parent. */
export function WholeText(props: WholeTextProps) {
  if (props.value.length > MAX_UNPAGED_LENGTH) return <PagedText {...props} />;
  return <CodeEditor {...props} lineNumbers />;
}
