const DOWNLOAD_KEPT_MS = 60_000;

/** Hands a text to the browser as a download. */
export function saveFile({ fileName, text }: { fileName: string; text: string }): void {
  const href = URL.createObjectURL(new Blob([text], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_KEPT_MS);
}
