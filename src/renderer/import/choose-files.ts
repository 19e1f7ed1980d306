import { importTraceFiles } from './import-files.ts';

export function chooseTraceFiles(): void {
  if (window.loopscopeDesktop) return window.loopscopeDesktop.chooseTraceFiles();
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true });
  input.addEventListener('change', () => importTraceFiles([...(input.files ?? [])]));
  input.click();
}
