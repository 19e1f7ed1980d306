import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

interface ProcessEntry {
  pid: number;
  parent: number;
  group: number;
}

/** Each line is a process id, its state, its parent's id and its group's id. */
function processLines(): string[] {
  if (process.platform !== 'linux') {
    const columns = ['pid=', 'state=', 'ppid=', 'pgid='].flatMap((column) => ['-o', column]);
    return spawnSync('/bin/ps', ['-A', ...columns], { encoding: 'utf8' }).stdout?.split('\n') ?? [];
  }
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        return [readFileSync(`/proc/${pid}/stat`, 'utf8').replace(/\(.*\)/s, '')];
      } catch {
        // It ended while the list was being read.
        return [];
      }
    });
}

function runningProcesses(): ProcessEntry[] {
  return processLines().flatMap((line) => {
    const [pid, state, parent, group] = line.trim().split(/\s+/);
    if (!state || state.startsWith('Z')) return [];
    return [{ pid: Number(pid), parent: Number(parent), group: Number(group) }];
  });
}

export interface ProcessTree {
  /** Also notes new descendants, which cannot be traced once their parent has gone. */
  isRunning(): boolean;
  signal(signal: 'SIGTERM' | 'SIGKILL'): void;
}

/** The root leads a session of its own, so every group below it holds only its descendants. */
function posixTree(rootPid: number): ProcessTree {
  let groups = new Set([rootPid]);
  return {
    isRunning() {
      const all = runningProcesses();
      const members = new Set(all.filter(({ group }) => groups.has(group)));
      for (const { pid } of members) {
        for (const entry of all) if (entry.parent === pid) members.add(entry);
      }
      // An empty group is forgotten, since its id can be given out again.
      groups = new Set([...members].map(({ group }) => group));
      return groups.size > 0;
    },
    signal(signal) {
      for (const group of groups) {
        try {
          process.kill(-group, signal);
        } catch {
          // The group ended first.
        }
      }
    },
  };
}

/** A console program cannot be asked to end, other than by closing its input, so it is forced. */
function windowsTree(rootPid: number, isRunning: () => boolean): ProcessTree {
  // By name alone, it would be looked for in the current folder first.
  const taskkill = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
  return {
    isRunning,
    signal() {
      // The id of a process that has ended may be another's by now.
      if (!isRunning()) return;
      spawnSync(taskkill, ['/PID', String(rootPid), '/T', '/F'], { windowsHide: true });
    },
  };
}

export function processTreeOf(rootPid: number, isRootRunning: () => boolean): ProcessTree {
  return process.platform === 'win32' ? windowsTree(rootPid, isRootRunning) : posixTree(rootPid);
}
