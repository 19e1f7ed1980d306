import { create } from 'zustand';
import { messageOf } from '../../shared/errors.ts';

interface Action {
  label: string;
  key?: string | undefined;
  run(): void;
}

interface Notice {
  id: number;
  tone: 'success' | 'failure';
  text: string;
  action?: Action;
}

export const useNotices = create<{ notices: Notice[] }>(() => ({ notices: [] }));
let nextId = 0;

function show(shown: Omit<Notice, 'id'>): number {
  const id = nextId++;
  useNotices.setState(({ notices }) => ({
    notices: [
      ...notices.filter(({ text, action }) => action || text !== shown.text),
      { id, ...shown },
    ],
  }));
  return id;
}

export function dismiss(id: number): void {
  useNotices.setState(({ notices }) => ({ notices: notices.filter((notice) => notice.id !== id) }));
}

export const showDone = (text: string): void => void show({ tone: 'success', text });
export const showError = (error: unknown): void =>
  void show({ tone: 'failure', text: messageOf(error) });

/** The notice stays until the function that this returns is called, or the user closes it. */
export function offerAction(text: string, action: Action): () => void {
  const id = show({ tone: 'success', text, action });
  return () => dismiss(id);
}
