/** One line of at most `maxLength` characters, ending in an ellipsis when it was cut. */
export function clip(text: string, maxLength: number): string {
  // Only the start can matter, and the text may be megabytes long.
  const window = text.trimStart().slice(0, maxLength * 8);
  const line = window.replace(/\s{2,}|[^\S ]/g, ' ').trimEnd();
  if (line.length <= maxLength) return line;
  // A character takes at most two units.
  const start = line.slice(0, 2 * maxLength + 2);
  if (!/[\ud800-\udfff]/.test(start)) return `${start.slice(0, maxLength - 1).trimEnd()}…`;
  const characters = Array.from(start);
  if (characters.length <= maxLength) return line;
  return `${characters
    .slice(0, maxLength - 1)
    .join('')
    .trimEnd()}…`;
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}

export function allOf(count: number, noun: string): string {
  return count === 1 ? `The only ${noun}` : `All ${plural(count, noun)}`;
}

export function formatDuration(ms: number): string {
  if (ms < 9.95) return `${Number(ms.toFixed(1))} ms`;
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${Number((ms / 1000).toFixed(ms < 9995 ? 2 : 1))} s`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return `${Math.floor(seconds / 3600)} h ${Math.floor((seconds % 3600) / 60)} min`;
}

export function formatCount(count: number): string {
  if (count < 1000) return String(count);
  if (count < 999_950) return `${Number((count / 1000).toFixed(1))}k`;
  return `${Number((count / 1_000_000).toFixed(1))}M`;
}

export function formatTokens(count: number, estimated = false): string {
  return `${estimated ? '≈' : ''}${formatCount(count)} ${count === 1 ? 'token' : 'tokens'}`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 999.5) return `${Math.round(bytes)} B`;
  if (bytes < 999_950) return `${Number((bytes / 1000).toFixed(1))} kB`;
  if (bytes < 999_950_000) return `${Number((bytes / 1_000_000).toFixed(1))} MB`;
  return `${Number((bytes / 1_000_000_000).toFixed(1))} GB`;
}
