import { Ellipsis, type LucideIcon } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import { useRef } from 'react';
import './button.css';
import './menu.css';

export interface MenuItem {
  label: string;
  icon: LucideIcon;
  danger?: boolean;
  onSelect: () => void;
}

interface MenuProps {
  label: string;
  icon?: LucideIcon | undefined;
  items: readonly MenuItem[];
}

export function Menu({ label, icon: Icon = Ellipsis, items }: MenuProps) {
  // An item acts once the menu has given the focus back, so that what it opens can take it.
  const chosen = useRef<MenuItem | null>(null);
  function act() {
    chosen.current?.onSelect();
    chosen.current = null;
  }
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger className="button icon-button" data-variant="quiet" aria-label={label}>
        <Icon aria-hidden />
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className="menu"
          align="end"
          sideOffset={4}
          collisionPadding={8}
          onCloseAutoFocus={act}
        >
          {items.map((item) => (
            <DropdownMenu.Item
              key={item.label}
              className="menu-item row"
              data-tone={item.danger ? 'failure' : 'neutral'}
              onSelect={() => (chosen.current = item)}
            >
              <item.icon aria-hidden />
              {item.label}
            </DropdownMenu.Item>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
