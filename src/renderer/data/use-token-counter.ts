import { useQuery } from '@tanstack/react-query';
import { loadTokenCounter, type CountTokens } from '../../shared/agent/token-count.ts';

/** Undefined until the vocabulary has loaded. */
export function useTokenCounter(): CountTokens | undefined {
  return useQuery({ queryKey: ['token-counter'], queryFn: loadTokenCounter, gcTime: Infinity })
    .data;
}
