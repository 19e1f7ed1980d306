import { CircleAlert, CircleCheck, X } from 'lucide-react';
import { Toast } from 'radix-ui';
import { create } from 'zustand';
import { messageOf } from '../../shared/errors.ts';
import './toast.css';

interface Notice {
  id: number;
  tone: 'success' | 'failure';
  text: string;
}

const DURATION_MS = { success: 4000, failure: 15_000 };
const useNotices = create<{ notices: Notice[] }>(() => ({ notices: [] }));
let nextId = 0;

function show(tone: Notice['tone'], text: string): void {
  useNotices.setState(({ notices }) => ({
    notices: [...notices.filter((notice) => notice.text !== text), { id: nextId++, tone, text }],
  }));
}

function dismiss(id: number): void {
  useNotices.setState(({ notices }) => ({ notices: notices.filter((notice) => notice.id !== id) }));
}

export const showDone = (text: string): void => show('success', text);
export const showError = (error: unknown): void => show('failure', messageOf(error));

export function Toasts() {
  const notices = useNotices((state) => state.notices);
  return (
    <Toast.Provider>
      {notices.map(({ id, tone, text }) => (
        <Toast.Root
          key={id}
          className="toast"
          data-tone={tone}
          duration={DURATION_MS[tone]}
          onOpenChange={() => dismiss(id)}
        >
          {tone === 'failure' ? <CircleAlert aria-hidden /> : <CircleCheck aria-hidden />}
          <Toast.Description className="spacer">{text}</Toast.Description>
          <Toast.Close aria-label="Dismiss" className="faint">
            <X aria-hidden />
          </Toast.Close>
        </Toast.Root>
      ))}
      <Toast.Viewport className="toasts" />
    </Toast.Provider>
  );
}
