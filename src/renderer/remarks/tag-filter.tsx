import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { create } from 'zustand';
import { tagKey } from '../../shared/trace/remarks.ts';
import { call } from '../data/client.ts';
import { Select } from '../ui/fields.tsx';
import '../findings/findings.css';

const ANY_TAG = '';

/** The tag that the trace list is narrowed to. */
export const useTagFilter = create<{ tag: string | undefined }>(() => ({ tag: undefined }));

export function useTags() {
  const { data = [] } = useQuery({
    queryKey: ['traces', 'tags'],
    queryFn: () => call('traces.tags', {}),
    placeholderData: keepPreviousData,
  });
  return data;
}

/** Offers the tags that some trace has, and nothing while none has one. */
export function TagFilter() {
  const known = useTags();
  const { tag: chosen = ANY_TAG } = useTagFilter();
  const isGone = chosen !== ANY_TAG && !known.some(({ tag }) => tagKey(tag) === tagKey(chosen));
  const tags = isGone ? [...known, { tag: chosen, traces: 0 }] : known;
  if (tags.length === 0) return null;
  return (
    <div className="finding-filter" data-active={chosen !== ANY_TAG}>
      <Select
        aria-label="Filter by tag"
        choices={[
          { value: ANY_TAG, label: 'Any tag' },
          ...tags.map(({ tag, traces }) => ({ value: tagKey(tag), label: `${tag} (${traces})` })),
        ]}
        value={tagKey(chosen)}
        onChange={(tag) => useTagFilter.setState({ tag: tag || undefined })}
      />
    </div>
  );
}
