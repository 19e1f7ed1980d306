import { useState } from 'react';
import { startNewAgent } from '../agents/drafts.ts';
import { Palette } from '../commands/palette.tsx';
import { ShortcutsDialog } from '../commands/shortcuts-dialog.tsx';
import { useCommands, type Actions } from '../commands/use-commands.ts';
import { useAction } from '../data/use-action.ts';
import { chooseTraceFiles } from '../import/choose-files.ts';
import { openNewRun } from '../runs/composer-state.ts';
import { openSamples } from '../runs/samples.ts';
import { canGo, go, useHistory } from '../state/history.ts';
import { useThemeChoice } from '../state/theme.ts';
import { useUndos } from '../state/undo.ts';
import { navigate } from '../state/view.ts';
import { focusPane } from './next-pane.ts';
import { PAGES } from './pages.tsx';

const PAGE_ACTIONS: Actions = Object.fromEntries(
  Object.values(PAGES).map(({ page }) => [`go.${page}`, () => navigate({ page })]),
);

/** The commands that apply on every page, and the dialogs that they open. */
export function AppCommands() {
  const [dialog, setDialog] = useState<'palette' | 'shortcuts' | null>(null);
  const close = () => setDialog(null);
  const entries = useHistory();
  const undo = useUndos(({ undos }) => undos.at(-1));
  const samples = useAction(openSamples);
  useCommands({
    ...PAGE_ACTIONS,
    'run.new': openNewRun,
    'trace.import': chooseTraceFiles,
    'samples.open': () => samples.mutate(),
    'agent.new': () => startNewAgent(),
    'app.palette': () => setDialog('palette'),
    'app.shortcuts': () => setDialog('shortcuts'),
    'app.nextPane': () => focusPane(1),
    'app.previousPane': () => focusPane(-1),
    'app.undo': undo,
    'app.back': canGo(-1, entries) && (() => go(-1)),
    'app.forward': canGo(1, entries) && (() => go(1)),
    'theme.light': () => useThemeChoice.setState({ choice: 'light' }),
    'theme.dark': () => useThemeChoice.setState({ choice: 'dark' }),
    'theme.system': () => useThemeChoice.setState({ choice: 'system' }),
  });
  if (dialog === 'palette') return <Palette onClose={close} />;
  return dialog === 'shortcuts' && <ShortcutsDialog onClose={close} />;
}
