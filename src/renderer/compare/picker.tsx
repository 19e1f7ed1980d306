import { ChevronDown } from 'lucide-react';
import { Popover } from 'radix-ui';
import { useId, useState, type KeyboardEvent } from 'react';
import { messageOf } from '../../shared/errors.ts';
import type { TraceSummary } from '../../shared/trace/summary.ts';
import { FORMAT_NAMES } from '../agents/format-choices.ts';
import { TextButton } from '../content/fold.tsx';
import { useTrace } from '../data/trace-queries.ts';
import { useView } from '../state/view.ts';
import { useTraceList } from '../traces/use-trace-list.ts';
import { fullTime } from '../traces/when.ts';
import { Badge } from '../ui/display.tsx';
import { Input } from '../ui/fields.tsx';
import { StatusIcon } from '../ui/step-icons.tsx';
import '../ui/menu.css';
import './picker.css';

const MAX_SEARCH_LENGTH = 200;

/** The traces that this one was forked from or ran again. */
export function sourcesOf({ fork, rerunOf }: TraceSummary): string[] {
  return [fork?.parent ?? [], rerunOf ?? []].flat();
}

function relationOf(other: TraceSummary, trace: TraceSummary): string | undefined {
  if (trace.fork?.parent === other.id) return 'parent';
  if (trace.rerunOf === other.id) return 'earlier run';
  if (other.fork?.parent === trace.id) return 'fork';
  if (other.rerunOf === trace.id) return 'run again';
  return other.fork && other.fork.parent === trace.fork?.parent ? 'sibling fork' : undefined;
}

function Title({ other, trace }: { other: TraceSummary; trace: TraceSummary }) {
  const relation = relationOf(other, trace);
  return (
    <>
      <span className="truncate">{other.title}</span>
      {relation && <Badge tone="accent">{relation}</Badge>}
    </>
  );
}

function Choices({ trace, onChoose }: { trace: TraceSummary; onChoose: (id: string) => void }) {
  const listId = useId();
  const [search, setSearch] = useState('');
  const [place, setPlace] = useState(0);
  const list = useTraceList(search.trim());
  // It may be older than the pages that are loaded.
  const source = useTrace(sourcesOf(trace)[0] ?? trace.id).data;
  const listed = [...(source && !search.trim() ? [source] : []), ...(list.data ?? [])];
  const choices = [...new Map(listed.map((other) => [other.id, other])).values()]
    .filter(({ id }) => id !== trace.id)
    .toSorted((a, b) => Number(!relationOf(a, trace)) - Number(!relationOf(b, trace)));
  const active = choices[Math.min(place, choices.length - 1)];
  const optionId = (id: string) => `${listId}-${id}`;

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Enter' && active && !list.isPlaceholderData) onChoose(active.id);
    if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return;
    event.preventDefault();
    const next =
      (place + (event.key === 'ArrowDown' ? 1 : choices.length - 1)) % choices.length || 0;
    setPlace(next);
    document
      .getElementById(optionId(choices[next]?.id ?? ''))
      ?.scrollIntoView({ block: 'nearest' });
  }

  const nothing = search.trim() ? 'No other trace matches.' : 'There is no other trace yet.';
  return (
    <>
      <Input
        role="combobox"
        aria-label="Search for a trace to compare with"
        aria-expanded
        aria-controls={listId}
        aria-activedescendant={active && optionId(active.id)}
        placeholder="Search all traces"
        maxLength={MAX_SEARCH_LENGTH}
        value={search}
        onChange={(text) => {
          setSearch(text);
          setPlace(0);
        }}
        onKeyDown={onKeyDown}
      />
      <div id={listId} role="listbox" aria-label="Other traces">
        {choices.map((other, index) => (
          <div
            key={other.id}
            id={optionId(other.id)}
            role="option"
            aria-selected={other === active}
            onPointerMove={() => setPlace(index)}
            onClick={() => onChoose(other.id)}
          >
            <span className="row">
              <StatusIcon status={other.status} />
              <Title other={other} trace={trace} />
            </span>
            <span className="faint truncate">
              {[fullTime(other), other.model, other.format && FORMAT_NAMES[other.format]]
                .filter(Boolean)
                .join(' · ')}
            </span>
          </div>
        ))}
      </div>
      {list.error && <p className="absent">{messageOf(list.error)}</p>}
      {list.data && choices.length === 0 && <p className="absent">{nothing}</p>}
      {list.hasNextPage && (
        <TextButton onClick={() => void list.fetchNextPage()}>Show older traces</TextButton>
      )}
    </>
  );
}

export function Picker({ trace, chosen }: { trace: TraceSummary; chosen?: TraceSummary }) {
  const [open, setOpen] = useState(false);
  function choose(against: string): void {
    setOpen(false);
    useView.setState({ against });
  }
  return (
    <Popover.Root open={open} onOpenChange={setOpen}>
      <Popover.Trigger className="input row trace-picker" title="Choose the trace to compare with">
        {chosen ? <Title other={chosen} trace={trace} /> : 'Choose a trace'}
        <span className="spacer faint truncate">{chosen && fullTime(chosen)}</span>
        <ChevronDown aria-hidden />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="menu stack trace-choices"
          aria-label="Compare with"
          align="start"
          sideOffset={4}
          collisionPadding={8}
        >
          <Choices trace={trace} onChoose={choose} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
