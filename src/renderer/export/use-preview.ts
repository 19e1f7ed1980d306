import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { call } from '../data/client.ts';
import { useSettled } from '../ui/use-settled.ts';
import { linesOf } from './export-state.ts';

const TYPING_PAUSE_MS = 300;

/** What redaction would mask. It follows the patterns once the typing pauses. */
export function usePreview(id: string, patterns: string, enabled: boolean) {
  const settled = useSettled(patterns, TYPING_PAUSE_MS);
  const { data, error, isFetching } = useQuery({
    queryKey: ['redaction', id, settled],
    queryFn: () => call('exports.preview', { id, redact: { patterns: linesOf(settled) } }),
    placeholderData: keepPreviousData,
    gcTime: 0,
    enabled,
  });
  const isLoading = isFetching || settled !== patterns;
  return { preview: data, error: isLoading || !enabled ? null : error, isLoading };
}
