import assert from 'node:assert/strict';
import { existsSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Command } from 'commander';
import { say } from '../../bin/launcher/messages.js';
import { root } from '../../bin/launcher/paths.js';
import { findElectron, hasDisplay } from '../../src/main/cli/electron-binary.ts';
import { checkMainJob } from './main-job.ts';
import { appSlotOf, emptiedRuntime, versionsOf } from './runtime.ts';
import { User } from './user.ts';

const isWindows = process.platform === 'win32';

async function pack(user: User): Promise<string> {
  await user.run(['npm', 'pack', root]);
  return user.path(String(readdirSync(user.folder).find((name) => name.endsWith('.tgz'))));
}

/** Returns the package's folder, and the command that npm made for it. */
async function install(user: User, source: string, isGlobal: boolean) {
  const prefix = user.path('prefix');
  if (!isGlobal) writeFileSync(user.path('package.json'), '{}');
  await user.run(['npm', 'install', ...(isGlobal ? ['--global', '--prefix', prefix] : []), source]);
  const [packages, programs] = isGlobal
    ? [join(prefix, isWindows ? '' : 'lib', 'node_modules'), join(prefix, isWindows ? '' : 'bin')]
    : [user.path('node_modules'), user.path('node_modules', '.bin')];
  const folder = join(packages, 'loopscope');
  for (const place of [packages, join(folder, 'node_modules')]) {
    assert.ok(!existsSync(join(place, 'electron')), 'The command line must not need Electron.');
  }
  return { folder, program: join(programs, 'loopscope') };
}

/** Lends the checkout's Electron to the installed copy, so that nothing is downloaded. */
async function lendElectron(user: User, folder: string) {
  const electron = hasDisplay() && findElectron();
  if (!electron) return null;
  const copy = emptiedRuntime(user, electron);
  if (copy) symlinkSync(folder, appSlotOf(copy), 'junction');
  user.env.LOOPSCOPE_ELECTRON = copy ?? electron;
  return versionsOf(user, electron);
}

export async function checkInstall(args: string[]): Promise<void> {
  const options = new Command('npm run check-install --')
    .description('Installs Loopscope outside the checkout, and does its main job there.')
    .option('--git', "install the last commit from the checkout's git URL, not from a tarball")
    .option('--global', 'install with --global, into a scratch prefix')
    .parse(args, { from: 'user' })
    .opts<{ git?: true; global?: true }>();

  using user = new User();
  const source = options.git ? `git+${pathToFileURL(root)}` : await pack(user);
  say(`Installing ${source} on Node ${(await user.run(['node', '--version'])).trim()}.`);
  const { folder, program } = await install(user, source, options.global === true);
  const electron = await lendElectron(user, folder);
  await checkMainJob(user, {
    folder,
    cli: [program],
    window: electron && [program],
    hasOwnCore: electron?.canRunCore ?? false,
  });
}
