import { importTraceFiles } from '../import/import-files.ts';

export function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener('load', () => resolve(String(reader.result).split(',')[1] ?? ''));
    reader.addEventListener('error', () => reject(new Error('It could not be read.')));
    reader.readAsDataURL(file.slice());
  });
}

export function chooseTraceFiles(): void {
  if (window.loopscopeDesktop) return window.loopscopeDesktop.chooseTraceFiles();
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true });
  input.addEventListener('change', () => importTraceFiles([...(input.files ?? [])]));
  input.click();
}
