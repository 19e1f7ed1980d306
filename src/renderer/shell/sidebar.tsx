import { FolderOpen, Keyboard, Monitor, Moon, PanelLeft, Plus, Sun } from 'lucide-react';
import { useEffect, useState } from 'react';
import logo from '../../../resources/icon.svg';
import { useKeys } from '../playback/use-keys.ts';
import { openNewRun } from '../runs/composer-state.ts';
import { setDrawerOpen, useDrawer } from '../state/drawer.ts';
import { useThemeChoice } from '../state/theme.ts';
import { navigate, useView } from '../state/view.ts';
import { chooseTraceFiles } from '../traces/trace-files.ts';
import { Boundary } from '../ui/boundary.tsx';
import { Button, IconButton } from '../ui/button.tsx';
import { PAGES } from './pages.tsx';
import { ShortcutsDialog } from './shortcuts-dialog.tsx';
import './sidebar.css';

const CLOSES_DRAWER = 'main, .sidebar-row, .sidebar > footer';

const THEMES = [
  { choice: 'light', label: 'Light theme', icon: Sun },
  { choice: 'dark', label: 'Dark theme', icon: Moon },
  { choice: 'system', label: "The system's theme", icon: Monitor },
] as const;

function ThemeSwitch() {
  const chosen = useThemeChoice((state) => state.choice);
  return (
    <div className="theme-switch">
      {THEMES.map(({ choice, label, icon }) => (
        <IconButton
          key={choice}
          icon={icon}
          label={label}
          aria-pressed={choice === chosen}
          onClick={() => useThemeChoice.setState({ choice })}
        />
      ))}
    </div>
  );
}

function Shortcuts() {
  const [open, setOpen] = useState(false);
  useKeys({ '?': () => setOpen(true) });
  return (
    <>
      <IconButton
        icon={Keyboard}
        label="Keyboard shortcuts"
        shortcut="?"
        onClick={() => setOpen(true)}
      />
      {open && <ShortcutsDialog onClose={() => setOpen(false)} />}
    </>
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

/** Other pages have main actions of their own, so there the button steps back. */
function Footer({ onTraces }: { onTraces: boolean }) {
  return (
    <footer className="row">
      <Button variant={onTraces ? 'primary' : 'default'} icon={Plus} onClick={openNewRun}>
        New run
      </Button>
      {onTraces && (
        <IconButton
          variant="default"
          icon={FolderOpen}
          label="Import trace files"
          onClick={chooseTraceFiles}
        />
      )}
      <Shortcuts />
    </footer>
  );
}

export function Sidebar() {
  const current = useView((view) => view.page);
  const { List } = PAGES[current];
  const { narrow, open } = useDrawer();
  const shape = !narrow ? 'pane' : open ? 'drawer' : 'rail';
  useDrawerClosing(shape === 'drawer');
  return (
    <aside className="sidebar" aria-label="Sidebar" data-shape={shape}>
      <header className="row">
        {narrow ? (
          <IconButton
            icon={PanelLeft}
            label={open ? 'Hide the list' : 'Show the list'}
            aria-expanded={open}
            onClick={() => setDrawerOpen(!open)}
          />
        ) : (
          <img src={logo} alt="" width={22} height={22} />
        )}
        <span className="brand spacer">Loopscope</span>
        <ThemeSwitch />
      </header>
      <nav aria-label="Pages">
        {Object.values(PAGES).map(({ page, label, icon: Icon }) => (
          <button
            key={page}
            type="button"
            className="stack"
            aria-current={page === current ? 'page' : undefined}
            onClick={() => navigate({ page })}
          >
            <Icon aria-hidden />
            {label}
          </button>
        ))}
      </nav>
      <Boundary key={current}>
        <List />
      </Boundary>
      <Footer onTraces={current === 'traces'} />
    </aside>
  );
}
