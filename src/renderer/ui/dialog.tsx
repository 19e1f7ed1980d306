import { Dialog as RadixDialog } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import './dialog.css';

interface DialogProps {
  title: string;
  description: string;
  size?: 'normal' | 'wide';
  footer: ReactNode;
  onClose: () => void;
  children?: ReactNode;
}

/** Open for as long as it is mounted. A click outside leaves it open, so that no typing is lost. */
export function Dialog({
  title,
  description,
  size = 'normal',
  footer,
  onClose,
  children,
}: DialogProps) {
  const [opener] = useState(document.activeElement);
  // Radix gives the focus back only to a trigger of its own.
  function returnFocus(event: Event) {
    event.preventDefault();
    const isAdrift = document.activeElement === document.body;
    if (isAdrift && opener instanceof HTMLElement) opener.focus({ preventScroll: true });
  }
  return (
    <RadixDialog.Root open onOpenChange={onClose}>
      <RadixDialog.Portal>
        <RadixDialog.Overlay className="dialog-scrim">
          <RadixDialog.Content
            className="dialog"
            data-size={size}
            onCloseAutoFocus={returnFocus}
            onInteractOutside={(event) => event.preventDefault()}
          >
            <header>
              <RadixDialog.Title>{title}</RadixDialog.Title>
              <RadixDialog.Description className="muted">{description}</RadixDialog.Description>
            </header>
            <div className="dialog-body stack">{children}</div>
            <footer className="row">{footer}</footer>
          </RadixDialog.Content>
        </RadixDialog.Overlay>
      </RadixDialog.Portal>
    </RadixDialog.Root>
  );
}
