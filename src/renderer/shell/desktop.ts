import { useEffect } from 'react';
import type {
  DesktopBridge,
  MenuCommand,
  OpenedFile,
  ShellRequest,
} from '../../shared/api/desktop-bridge.ts';
import { runCommand } from '../commands/registry.ts';
import { importTraceFiles, type Upload } from '../import/import-files.ts';
import { navigate } from '../state/view.ts';
import { showError } from '../ui/toast.tsx';

declare global {
  interface Window {
    /** Absent in a browser. */
    loopscopeDesktop?: DesktopBridge;
  }
}

const WHY_NOT: Partial<Record<MenuCommand, string>> = {
  'trace.export': 'Open a trace first, then export it.',
  'app.search': 'This page has no list to search.',
};

function uploadOf(bridge: DesktopBridge, { name, path }: OpenedFile): Upload {
  return {
    name,
    async send(signal, onProgress) {
      const stop = () => bridge.stopImport();
      signal.throwIfAborted();
      signal.addEventListener('abort', stop);
      const ending = await bridge.importFile(path, onProgress);
      signal.removeEventListener('abort', stop);
      if ('error' in ending) throw new Error(ending.error);
      return ending.outcome;
    },
  };
}

function answer(bridge: DesktopBridge, request: ShellRequest): void {
  if (request.type === 'show') navigate({ trace: request.trace, step: request.step });
  else if (request.type === 'import') {
    importTraceFiles(request.files.map((file) => uploadOf(bridge, file)));
  } else if (!runCommand(request.id)) {
    const reason = WHY_NOT[request.id];
    if (reason) showError(reason);
  }
}

/** Follows the native menus, opened files and clicked notifications. */
export function useDesktopMenu(): void {
  useEffect(() => {
    const bridge = window.loopscopeDesktop;
    return bridge?.onRequest((request) => answer(bridge, request));
  }, []);
}
