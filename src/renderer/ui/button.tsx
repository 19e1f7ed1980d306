import { Check, Copy, LoaderCircle, type LucideIcon } from 'lucide-react';
import { Tooltip } from 'radix-ui';
import { useEffect, useState, type ComponentProps, type FocusEvent, type MouseEvent } from 'react';
import { showError } from './toast.tsx';
import './button.css';

const COPIED_FOR_MS = 1200;

interface ButtonProps extends Omit<ComponentProps<'button'>, 'className'> {
  variant?: 'default' | 'primary' | 'quiet' | 'danger';
  icon?: LucideIcon;
  /** Its work is under way. Unlike a disabled button, it keeps the focus. */
  busy?: boolean | undefined;
}

/**
 * A double click on a primary or danger button counts once. Its second half would start the work
 * again, or answer whatever has moved under the pointer, such as the next approval.
 */
export function Button({
  variant = 'default',
  icon: Icon,
  busy = false,
  children,
  onClick,
  ...rest
}: ButtonProps) {
  function click(event: MouseEvent<HTMLButtonElement>) {
    const isRepeat = event.detail > 1 && (variant === 'primary' || variant === 'danger');
    if (busy || isRepeat) event.preventDefault();
    else onClick?.(event);
  }
  return (
    <button
      type="button"
      aria-disabled={busy || undefined}
      {...rest}
      className="button"
      data-variant={variant}
      onClick={click}
    >
      {Icon && (busy ? <LoaderCircle className="spinning" aria-hidden /> : <Icon aria-hidden />)}
      {children}
    </button>
  );
}

interface IconButtonProps extends Omit<ButtonProps, 'children' | 'busy'> {
  icon: LucideIcon;
  label: string;
  shortcut?: string;
}

/** The focus that a dialog gives back comes from nowhere. A tooltip then would cover other buttons. */
function keepQuietOnReturn(event: FocusEvent): void {
  if (!event.relatedTarget) event.preventDefault();
}

export function IconButton({
  icon: Icon,
  label,
  shortcut,
  variant = 'quiet',
  ...rest
}: IconButtonProps) {
  return (
    <Tooltip.Root>
      <Tooltip.Trigger asChild onFocus={keepQuietOnReturn}>
        <button
          type="button"
          aria-label={label}
          {...rest}
          className="button icon-button"
          data-variant={variant}
        >
          <Icon aria-hidden />
        </button>
      </Tooltip.Trigger>
      <Tooltip.Portal>
        <Tooltip.Content className="tooltip row" sideOffset={6} collisionPadding={8}>
          {label}
          {shortcut && <kbd>{shortcut}</kbd>}
        </Tooltip.Content>
      </Tooltip.Portal>
    </Tooltip.Root>
  );
}

interface CopyButtonProps {
  /** Left out, it is the text of the element that holds the button. */
  text?: string | (() => string);
  label: string;
  /** Says which value, where many buttons share a label. */
  hint?: string;
  /** Shows only while its holder is hovered or it has the focus, and takes up no room. */
  floating?: 'corner' | 'after';
}

export function CopyButton({ text, label, hint = label, floating }: CopyButtonProps) {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return undefined;
    const timer = setTimeout(() => setCopied(false), COPIED_FOR_MS);
    return () => clearTimeout(timer);
  }, [copied]);

  function copy(event: MouseEvent<HTMLElement>) {
    event.stopPropagation();
    const given = typeof text === 'function' ? text() : text;
    navigator.clipboard
      .writeText(given ?? event.currentTarget.parentElement?.innerText ?? '')
      .then(() => setCopied(true), showError);
  }

  const Icon = copied ? Check : Copy;
  if (!floating) return <IconButton icon={Icon} label={label} onClick={copy} />;
  return (
    <button
      type="button"
      className="floating-copy"
      data-place={floating}
      aria-label={copied ? 'Copied' : label}
      title={hint}
      onClick={copy}
    >
      <Icon aria-hidden />
    </button>
  );
}
