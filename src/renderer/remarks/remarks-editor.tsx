import { StickyNote, Tag, X } from 'lucide-react';
import { useEffect, useEffectEvent, useId, useRef, useState, type KeyboardEvent } from 'react';
import { flushSync } from 'react-dom';
import type { CallInput } from '../../shared/api/contract.ts';
import { MAX_NOTE_LENGTH, MAX_TAG_LENGTH, remarksOf } from '../../shared/trace/remarks.ts';
import type { TraceSummary } from '../../shared/trace/summary.ts';
import { useCommands } from '../commands/use-commands.ts';
import { call } from '../data/client.ts';
import { queryClient } from '../data/core-source.ts';
import { setDrawerOpen } from '../state/drawer.ts';
import { Button } from '../ui/button.tsx';
import { Input, TextArea } from '../ui/fields.tsx';
import { showError } from '../ui/toast.tsx';
import { Note } from './remarks-view.tsx';
import { useTagFilter, useTags } from './tag-filter.tsx';
import './remarks.css';

const MAX_NOTE_ROWS = 8;

/** Resolves to false if the change was refused. */
async function remark(change: CallInput<'traces.remark'>): Promise<boolean> {
  if (!(await call('traces.remark', change).catch(showError))) return false;
  const { id, note } = change;
  // The field closes now, and the old note must not show until the push comes.
  if (note !== undefined) {
    queryClient.setQueryData<TraceSummary | null>(
      ['trace', id],
      (trace) => trace && { ...trace, note: remarksOf({ note }).note },
    );
  }
  return true;
}

interface FieldProps {
  trace: TraceSummary;
  /** `byKey` is false when the focus has already gone elsewhere. */
  onDone: (byKey: boolean) => void;
}

const focus = (field: HTMLElement | null) => field?.focus();

function focusAtEnd(field: HTMLTextAreaElement | null): void {
  field?.focus();
  field?.setSelectionRange(field.value.length, field.value.length);
}

/** Enter adds the tag and waits for another. Enter on nothing, or Esc, ends. */
function TagInput({ trace: { id, tags = [] }, onDone }: FieldProps) {
  const [text, setText] = useState('');
  const listId = useId();
  const offered = useTags().filter(({ tag }) => !tags.includes(tag));
  const isEmpty = text.trim() === '';
  function add() {
    if (!isEmpty) void remark({ id, addTags: [text] });
    setText('');
  }
  function onKeyDown(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing || !['Enter', 'Escape'].includes(event.key)) return;
    event.preventDefault();
    if (event.key === 'Enter' && !isEmpty) return add();
    flushSync(() => setText(''));
    onDone(true);
  }
  function onBlur() {
    add();
    onDone(false);
  }
  return (
    <>
      <Input
        ref={focus}
        aria-label="New tag"
        placeholder="Tag, then Enter"
        list={listId}
        maxLength={MAX_TAG_LENGTH}
        value={text}
        onChange={setText}
        onKeyDown={onKeyDown}
        onBlur={onBlur}
      />
      <datalist id={listId}>
        {offered.map(({ tag }) => (
          <option key={tag}>{tag}</option>
        ))}
      </datalist>
    </>
  );
}

/** Every way out saves, so that no typing is lost. */
function NoteInput({ trace: { id, note = '' }, onDone }: FieldProps) {
  const [text, setText] = useState(note);
  const isSettled = useRef(false);
  async function save(): Promise<boolean> {
    if (isSettled.current) return false;
    isSettled.current = true;
    isSettled.current = text === note || (await remark({ id, note: text }));
    return isSettled.current;
  }
  const saveOnLeaving = useEffectEvent(() => text !== note && void save());
  useEffect(() => () => void saveOnLeaving(), []);

  function onKeyDown(event: KeyboardEvent) {
    const { key, shiftKey, nativeEvent } = event;
    if (nativeEvent.isComposing || shiftKey || !['Enter', 'Escape'].includes(key)) return;
    event.preventDefault();
    void save().then((isSaved) => isSaved && onDone(true));
  }
  return (
    <TextArea
      ref={focusAtEnd}
      aria-label="Note"
      placeholder="What should the next reader know? Enter saves, and Shift+Enter starts a line."
      rows={Math.min(MAX_NOTE_ROWS, text.split('\n').length + 1)}
      maxLength={MAX_NOTE_LENGTH}
      value={text}
      onChange={setText}
      onKeyDown={onKeyDown}
      onBlur={() => save().then((isSaved) => isSaved && onDone(false))}
    />
  );
}

function TagChip({ id, tag }: { id: string; tag: string }) {
  function filter() {
    useTagFilter.setState({ tag });
    setDrawerOpen(true);
  }
  return (
    <span className="tag">
      <button
        type="button"
        className="truncate"
        title="List the traces with this tag"
        onClick={filter}
      >
        {tag}
      </button>
      <button
        type="button"
        aria-label={`Remove the tag ${tag}`}
        onClick={() => remark({ id, removeTags: [tag] })}
      >
        <X aria-hidden />
      </button>
    </span>
  );
}

export function RemarksEditor({ trace }: { trace: TraceSummary }) {
  const { id, note, tags = [] } = trace;
  const [isTagging, setTagging] = useState(false);
  const [isNoting, setNoting] = useState(false);
  const tagButton = useRef<HTMLButtonElement>(null);
  const noteButton = useRef<HTMLButtonElement>(null);
  useCommands({ 'trace.tag': () => setTagging(true), 'trace.note': () => setNoting(true) });

  function endTagging(byKey: boolean) {
    if (!byKey) return setTagging(false);
    flushSync(() => setTagging(false));
    tagButton.current?.focus();
  }
  function endNoting(byKey: boolean) {
    setNoting(false);
    if (byKey) noteButton.current?.focus();
  }

  return (
    <>
      <fieldset className="tags" aria-label="Tags">
        {tags.map((tag) => (
          <TagChip key={tag} id={id} tag={tag} />
        ))}
        {isTagging ? (
          <TagInput trace={trace} onDone={endTagging} />
        ) : (
          <Button
            ref={tagButton}
            variant="quiet"
            icon={Tag}
            aria-label="Add a tag"
            onClick={() => setTagging(true)}
          >
            Tag
          </Button>
        )}
        <Button
          ref={noteButton}
          variant="quiet"
          icon={StickyNote}
          aria-label={note === undefined ? 'Add a note' : 'Edit the note'}
          onClick={() => setNoting(true)}
        >
          Note
        </Button>
      </fieldset>
      {isNoting ? (
        <div className="trace-note">
          <NoteInput trace={trace} onDone={endNoting} />
        </div>
      ) : (
        <Note note={note} />
      )}
    </>
  );
}
