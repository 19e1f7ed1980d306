import '../../without-eval.ts';
import '../../ui/theme.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { Tooltip } from 'radix-ui';
import { createRoot } from 'react-dom/client';
import { TRACE_ELEMENT_ID } from '../../../shared/export/viewer-data.ts';
import { followKeyboard } from '../../commands/keyboard.ts';
import { queryClient } from '../../data/core-source.ts';
import { TraceSourceContext } from '../../data/trace-source.ts';
import { followTheme } from '../../state/theme.ts';
import { followAddress } from '../../state/view.ts';
import { LoadFailed } from '../../ui/display.tsx';
import { Toasts } from '../../ui/toast-list.tsx';
import { openTraceFile } from './file-source.ts';
import { Viewer } from './viewer.tsx';

const root = createRoot(document.getElementById('root')!);
followTheme();
followAddress();
followKeyboard();

try {
  const text = document.getElementById(TRACE_ELEMENT_ID)?.textContent.trimStart() ?? '';
  const file = openTraceFile(text);
  root.render(
    <QueryClientProvider client={queryClient}>
      <TraceSourceContext value={file.source}>
        <Tooltip.Provider delayDuration={400}>
          <Viewer file={file} text={text} />
          <Toasts />
        </Tooltip.Provider>
      </TraceSourceContext>
    </QueryClientProvider>,
  );
} catch (error) {
  root.render(<LoadFailed error={error} />);
}
