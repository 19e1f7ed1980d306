import { Search } from 'lucide-react';
import { useRef } from 'react';
import { flushSync } from 'react-dom';
import { useCommands } from '../commands/use-commands.ts';
import { setDrawerOpen } from '../state/drawer.ts';
import { Input } from './fields.tsx';
import './sidebar-search.css';

const MAX_SEARCH_LENGTH = 1000;

interface SidebarSearchProps {
  label: string;
  value: string;
  onChange: (text: string) => void;
  onEnter: () => void;
}

export function SidebarSearch({ label, value, onChange, onEnter }: SidebarSearchProps) {
  const input = useRef<HTMLInputElement>(null);
  useCommands({
    'app.search'() {
      flushSync(() => setDrawerOpen(true));
      input.current?.select();
    },
  });
  return (
    <div className="sidebar-search">
      <Search aria-hidden />
      <Input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={MAX_SEARCH_LENGTH}
        value={value}
        onChange={onChange}
        onKeyDown={({ key }) => key === 'Enter' && onEnter()}
      />
    </div>
  );
}
