import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { FuseState, FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { build, type Configuration } from 'electron-builder';
import { say } from '../../bin/launcher/messages.js';
import { root } from '../../bin/launcher/paths.js';
import settings from '../../electron-builder.config.ts';
import { hasDisplay } from '../../src/main/cli/electron-binary.ts';
import { CORE_ENTRIES } from '../../src/main/install-paths.ts';
import { checkMainJob, WINDOW_FLAGS } from './main-job.ts';
import { AS_NODE, emptiedRuntime, versionsOf } from './runtime.ts';
import { User } from './user.ts';

const FUSES = [
  [FuseV1Options.RunAsNode, FuseState.ENABLE],
  [FuseV1Options.EnableNodeOptionsEnvironmentVariable, FuseState.DISABLE],
  [FuseV1Options.EnableNodeCliInspectArguments, FuseState.DISABLE],
  [FuseV1Options.EnableEmbeddedAsarIntegrityValidation, FuseState.ENABLE],
  [FuseV1Options.OnlyLoadAppFromAsar, FuseState.ENABLE],
] as const;

/** Where the program and its resources are, in the platform's unpacked folder. */
function layoutOf(folder: string) {
  if (process.platform === 'darwin') {
    const contents = join(folder, 'Loopscope.app', 'Contents');
    return {
      program: join(contents, 'MacOS', 'Loopscope'),
      resources: join(contents, 'Resources'),
    };
  }
  const name = process.platform === 'win32' ? 'Loopscope.exe' : settings.linux.executableName;
  return { program: join(folder, name), resources: join(folder, 'resources') };
}

/** Packs with the runtime that LOOPSCOPE_ELECTRON names, where the current one cannot be had. */
async function namedRuntime(user: User): Promise<Configuration> {
  const electron = process.env.LOOPSCOPE_ELECTRON;
  if (!electron) return {};
  const { electron: electronVersion } = await versionsOf(user, electron);
  // Electron has had this fuse since version 29.
  const { grantFileProtocolExtraPrivileges: _, ...electronFuses } = settings.electronFuses;
  const electronDist = dirname(emptiedRuntime(user, electron) ?? electron);
  return { electronVersion, electronDist, electronFuses };
}

async function packFolder(user: User): Promise<string> {
  let folder = '';
  await build({
    projectDir: root,
    dir: true,
    config: {
      ...settings,
      ...(await namedRuntime(user)),
      directories: { output: user.path('release') },
      afterPack: ({ appOutDir }) => void (folder = appOutDir),
    },
  });
  return folder;
}

function checkFiles(resources: string, unpacked: string): void {
  const needed = [
    ...Object.keys(CORE_ENTRIES).map((name) => `out/core/${name}.js`),
    'out/core/package.json',
    'resources/bridge/loopscope_worker.py',
    'resources/icon.png',
  ];
  for (const path of needed)
    assert.ok(existsSync(join(unpacked, path)), `${path} is not unpacked.`);
  const natives = readdirSync(unpacked, { recursive: true, encoding: 'utf8' }).filter((path) =>
    path.endsWith('.node'),
  );
  for (const name of ['better-sqlite3', 'keyring']) {
    assert.equal(natives.filter((path) => path.includes(name)).length, 1, `${name}: ${natives}`);
  }
  const archive = readFileSync(join(resources, 'app.asar'));
  for (const part of ['main', 'preload']) {
    const code = readFileSync(join(root, 'out', part, 'index.cjs'));
    assert.ok(archive.includes(code), `The archive lacks out/${part}.`);
  }
  say('The shell is in the archive, and the core, bridges and native modules are beside it.');
}

/** Packs the app as an installer holds it, and does its main job there. */
export async function checkPackage(): Promise<void> {
  using user = new User();
  const { program, resources } = layoutOf(await packFolder(user));
  const folder = join(resources, 'app.asar.unpacked');
  checkFiles(resources, folder);

  const wire = await getCurrentFuseWire(program);
  for (const [fuse, state] of FUSES) assert.equal(wire[fuse], state, FuseV1Options[fuse]);
  say('The fuses are set.');

  const { canRunCore } = await versionsOf(user, program);
  await checkMainJob(user, {
    folder,
    cli: [canRunCore ? program : process.execPath, join(folder, 'out', 'core', 'cli.js')],
    cliEnv: AS_NODE,
    window: hasDisplay() ? [program, ...WINDOW_FLAGS] : null,
    hasOwnCore: canRunCore,
  });
}
