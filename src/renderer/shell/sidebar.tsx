import {
  ArrowLeft,
  ArrowRight,
  Command,
  FolderOpen,
  Keyboard,
  Monitor,
  Moon,
  PanelLeft,
  Plus,
  Sun,
} from 'lucide-react';
import { useEffect } from 'react';
import logo from '../../../resources/icon.svg';
import { CommandButton } from '../commands/command-button.tsx';
import { runCommand } from '../commands/registry.ts';
import { setDrawerOpen, useDrawer } from '../state/drawer.ts';
import { useThemeChoice } from '../state/theme.ts';
import { useView } from '../state/view.ts';
import { Boundary } from '../ui/boundary.tsx';
import { Button, IconButton } from '../ui/button.tsx';
import { Menu } from '../ui/menu.tsx';
import { PAGES } from './pages.tsx';
import './sidebar.css';

const CLOSES_DRAWER = 'main, .sidebar-row, .sidebar-panel > footer';

const THEMES = [
  { choice: 'light', label: 'Light', icon: Sun },
  { choice: 'dark', label: 'Dark', icon: Moon },
  { choice: 'system', label: 'As the system', icon: Monitor },
] as const;

function ThemeMenu() {
  const chosen = useThemeChoice((state) => THEMES.find(({ choice }) => choice === state.choice));
  return (
    <Menu
      label="Theme"
      icon={chosen?.icon}
      items={THEMES.map(({ choice, label, icon }) => ({
        label,
        icon,
        onSelect: () => runCommand(`theme.${choice}`),
      }))}
    />
  );
}

function BackAndForward() {
  return (
    <div className="sidebar-history">
      <CommandButton id="app.back" icon={ArrowLeft} />
      <CommandButton id="app.forward" icon={ArrowRight} />
    </div>
  );
}

/** The drawer closes on Esc, on a click beside it, and once something in it is opened. */
function useDrawerClosing(open: boolean): void {
  useEffect(() => {
    if (!open) return undefined;
    const listening = new AbortController();
    const { signal } = listening;
    function onClick({ target }: MouseEvent) {
      if (target instanceof Element && target.closest(CLOSES_DRAWER)) setDrawerOpen(false);
    }
    addEventListener('click', onClick, { signal, capture: true });
    addEventListener('keydown', ({ key }) => key === 'Escape' && setDrawerOpen(false), { signal });
    return () => listening.abort();
  }, [open]);
}

function Rail({ shape }: { shape: 'pane' | 'drawer' | 'rail' }) {
  const current = useView((view) => view.page);
  return (
    <div className="sidebar-rail">
      <header>
        {shape === 'pane' ? (
          <img src={logo} alt="Loopscope" width={24} height={24} />
        ) : (
          <IconButton
            icon={PanelLeft}
            label={shape === 'drawer' ? 'Hide the list' : 'Show the list'}
            aria-expanded={shape === 'drawer'}
            onClick={() => setDrawerOpen(shape === 'rail')}
          />
        )}
      </header>
      <nav aria-label="Pages">
        {Object.values(PAGES).map(({ page, label, icon: Icon }) => (
          <button
            key={page}
            type="button"
            aria-current={page === current ? 'page' : undefined}
            onClick={() => runCommand(`go.${page}`)}
          >
            <span>
              <Icon aria-hidden />
            </span>
            {label}
          </button>
        ))}
      </nav>
      <footer>
        {shape === 'rail' && (
          <>
            <BackAndForward />
            <CommandButton id="run.new" icon={Plus} variant="primary" />
          </>
        )}
        <CommandButton id="app.palette" icon={Command} />
        <CommandButton id="app.shortcuts" icon={Keyboard} />
        <ThemeMenu />
      </footer>
    </div>
  );
}

function Panel() {
  const current = useView((view) => view.page);
  const { label, List } = PAGES[current];
  // Other pages have main actions of their own, so there the button steps back.
  const onTraces = current === 'traces';
  return (
    <div className="sidebar-panel">
      <header className="row">
        <span className="sidebar-title spacer">{label}</span>
        <BackAndForward />
      </header>
      <Boundary key={current}>
        <List />
      </Boundary>
      <footer className="row">
        <Button
          variant={onTraces ? 'primary' : 'default'}
          icon={Plus}
          onClick={() => runCommand('run.new')}
        >
          New run
        </Button>
        {onTraces && <CommandButton id="trace.import" icon={FolderOpen} variant="default" />}
      </footer>
    </div>
  );
}

export function Sidebar() {
  const { narrow, open } = useDrawer();
  const shape = !narrow ? 'pane' : open ? 'drawer' : 'rail';
  useDrawerClosing(shape === 'drawer');
  return (
    <aside className="sidebar" aria-label="Sidebar" data-shape={shape}>
      <Rail shape={shape} />
      <Panel />
    </aside>
  );
}
