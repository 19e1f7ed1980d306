import './without-eval.ts';
import '@fontsource-variable/inter/index.css';
import '@fontsource-variable/jetbrains-mono/index.css';
import './ui/theme.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { Tooltip } from 'radix-ui';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { askBeforeLosingDrafts } from './agents/agent-actions.ts';
import { followKeyboard } from './commands/keyboard.ts';
import { takeTokenFromAddress } from './data/client.ts';
import { coreSource, followCore, queryClient } from './data/core-source.ts';
import { TraceSourceContext } from './data/trace-source.ts';
import { App } from './shell/app.tsx';
import { followHistory } from './state/history.ts';
import { followTheme } from './state/theme.ts';
import { followAddress } from './state/view.ts';
import { Toasts } from './ui/toast-list.tsx';

takeTokenFromAddress();
followTheme();
followHistory();
followAddress();
followKeyboard();
followCore();
askBeforeLosingDrafts();

createRoot(document.getElementById('root')!).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <TraceSourceContext value={coreSource}>
        <Tooltip.Provider delayDuration={400}>
          <App />
          <Toasts />
        </Tooltip.Provider>
      </TraceSourceContext>
    </QueryClientProvider>
  </StrictMode>,
);
