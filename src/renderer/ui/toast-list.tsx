import { CircleAlert, CircleCheck, X } from 'lucide-react';
import { Toast } from 'radix-ui';
import { Button, CopyButton } from './button.tsx';
import { dismiss, useNotices } from './toast.tsx';
import './toast.css';

const DURATION_MS = { success: 4000, failure: 15_000 };

export function Toasts() {
  const notices = useNotices((state) => state.notices);
  return (
    <Toast.Provider>
      {notices.map(({ id, tone, text, action }) => (
        <Toast.Root
          key={id}
          className="toast"
          data-tone={tone}
          duration={action ? Infinity : DURATION_MS[tone]}
          onOpenChange={() => dismiss(id)}
        >
          {tone === 'failure' ? <CircleAlert aria-hidden /> : <CircleCheck aria-hidden />}
          <Toast.Description className="spacer">{text}</Toast.Description>
          {tone === 'failure' && <CopyButton text={text} label="Copy this error" />}
          {action && (
            <Button onClick={action.run}>
              {action.label}
              {action.key && <kbd aria-hidden>{action.key}</kbd>}
            </Button>
          )}
          <Toast.Close aria-label="Dismiss" className="faint">
            <X aria-hidden />
          </Toast.Close>
        </Toast.Root>
      ))}
      <Toast.Viewport className="toasts" />
    </Toast.Provider>
  );
}
