import { readdirSync, readFileSync } from 'node:fs';

/** Linux reports CPU time in hundredths of a second. */
const TICK_MS = 10;

export interface Usage {
  cpuMs: number;
  residentBytes: number;
  /** The sum of each process's highest resident memory. */
  peakBytes: number;
}

function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    // The process has ended since it was listed.
    return '';
  }
}

function listProcesses(): { pid: number; parent: number; ticks: number }[] {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((name) => {
      const stat = readProc(`${name}/stat`);
      // The fields after the program's name, which can hold spaces and brackets.
      const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
      const ticks = fields.slice(11, 15).reduce((sum, field) => sum + Number(field), 0);
      return { pid: Number(name), parent: Number(fields[1]), ticks };
    });
}

/** Of a process and its descendants. Null except on Linux. */
export function usageOf(root: number): Usage | null {
  if (process.platform !== 'linux') return null;
  const all = listProcesses();
  const family = all.filter(({ pid }) => pid === root);
  const usage = { cpuMs: 0, residentBytes: 0, peakBytes: 0 };
  for (const { pid, ticks } of family) {
    family.push(...all.filter(({ parent }) => parent === pid));
    usage.cpuMs += ticks * TICK_MS;
    const status = readProc(`${pid}/status`);
    usage.residentBytes += 1024 * Number(/VmRSS:\s*(\d+)/.exec(status)?.[1] ?? 0);
    usage.peakBytes += 1024 * Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? 0);
  }
  return usage;
}
