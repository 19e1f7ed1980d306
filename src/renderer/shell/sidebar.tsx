import { FolderOpen, Monitor, Moon, Plus, Sun } from 'lucide-react';
import logo from '../../../resources/icon.svg';
import { openNewRun } from '../runs/composer-state.ts';
import { useThemeChoice } from '../state/theme.ts';
import { navigate, useView } from '../state/view.ts';
import { chooseTraceFiles } from '../traces/trace-files.ts';
import { Boundary } from '../ui/boundary.tsx';
import { Button, IconButton } from '../ui/button.tsx';
import { PAGES } from './pages.tsx';
import './sidebar.css';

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
    </footer>
  );
}

export function Sidebar() {
  const current = useView((view) => view.page);
  const { List } = PAGES[current];
  return (
    <aside className="sidebar" aria-label="Sidebar">
      <header className="row">
        <img src={logo} alt="" width={22} height={22} />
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
