import { resolve } from 'node:path';
import { ensureBuild } from '../bin/launcher/build.js';
import { say, SetupError } from '../bin/launcher/messages.js';
import { type Command, packageProgram, startTool, succeeds } from '../bin/launcher/programs.js';
import { findElectron, hasDisplay } from '../src/main/cli/electron-binary.ts';
import { setup as prepareTests } from './build-before-tests.ts';
import { provideChromium } from './chromium.ts';
import { mypy, ruff } from './python/checks.ts';

/** The source alone: tests are linted and run, but not type-checked. */
const TYPED_PROJECTS = ['src/shared', 'src/main', 'src/renderer', 'scripts'];

async function run(task: string, command: Command, env: NodeJS.ProcessEnv = {}): Promise<void> {
  const passed = await succeeds(startTool(command, { stdio: 'inherit', env }));
  if (!passed) throw new SetupError(`The ${task} failed.`);
}

async function unitTests(args: string[]): Promise<void> {
  await run('unit tests', [...packageProgram('vitest'), 'run', ...args]);
}

async function endToEndTests(args: string[]): Promise<void> {
  await prepareTests();
  const electron = findElectron();
  if (!electron) {
    say('Leaving out the desktop spec: no Electron binary. `npx install-electron` downloads it.');
  } else if (!hasDisplay()) {
    say('Leaving out the desktop spec: no display. `xvfb-run -a npm test` provides one.');
  }
  await run(
    'end-to-end tests',
    [...packageProgram('@playwright/test', 'playwright'), 'test', ...args],
    {
      LOOPSCOPE_CHROMIUM: await provideChromium(),
    },
  );
}

const TASKS: Record<string, (args: string[]) => Promise<void>> = {
  build: ensureBuild,
  async lint(args) {
    await run('lint', [...packageProgram('oxlint'), '--deny-warnings', ...args]);
    if (args.length === 0) await run('lint of Python', await ruff('check'));
  },
  async format(args) {
    await run('formatting', [...packageProgram('oxfmt'), ...args]);
    if (args.length === 0) await run('formatting of Python', await ruff('format'));
  },
  async 'format:check'(args) {
    await run('format check', [...packageProgram('oxfmt'), '--check', ...args]);
    if (args.length === 0) await run('format check of Python', await ruff('format', '--check'));
  },
  async typecheck() {
    for (const project of TYPED_PROJECTS) {
      await run(`type check of ${project}`, [
        ...packageProgram('typescript', 'tsc'),
        '-p',
        project,
      ]);
    }
    await run('type check of Python', await mypy());
  },
  async test(args) {
    if (args.length > 0) {
      throw new SetupError('To choose tests, pass the arguments to test:unit or test:e2e.');
    }
    await prepareTests();
    await unitTests([]);
    await endToEndTests([]);
  },
  'test:unit': unitTests,
  'test:e2e': endToEndTests,
  async package(args) {
    await ensureBuild();
    const settings = ['--config', 'electron-builder.config.ts', '--publish', 'never'];
    await run('packaging', [...packageProgram('electron-builder'), ...settings, ...args]);
  },
  async 'check-install'(args) {
    const { checkInstall } = await import('./shipping/check-install.ts');
    await checkInstall(args);
  },
  async 'check-package'() {
    await ensureBuild();
    const { checkPackage } = await import('./shipping/check-package.ts');
    await checkPackage();
  },
  async bench(args) {
    const { runBench } = await import('../bench/main.ts');
    await runBench(args);
  },
  async faults(args) {
    if (!('DisposableStack' in globalThis)) throw new SetupError('This needs Node 24 or newer.');
    const { checkFaults } = await import('./faults/main.ts');
    await checkFaults(args);
  },
  async screenshots([folder]) {
    await ensureBuild();
    const playwright = packageProgram('@playwright/test', 'playwright');
    await run('screenshots', [...playwright, 'test', '--config', 'e2e/screens'], {
      LOOPSCOPE_CHROMIUM: await provideChromium(),
      LOOPSCOPE_SCREENSHOTS: folder ? resolve(folder) : '',
    });
  },
  async fuzz(args) {
    const { fuzz } = await import('./fuzz/main.ts');
    await fuzz(args);
  },
  async limits() {
    await ensureBuild();
    const { checkLimits } = await import('./limits/main.ts');
    await checkLimits();
  },
  async conformance() {
    const { checkConformance } = await import('./conformance/main.ts');
    await checkConformance();
  },
  async 'real-model'(args) {
    const { tryRealModel } = await import('./real-model/main.ts');
    await tryRealModel(args);
  },
  async 'measure-descriptions'(args) {
    const { measureDescriptions } = await import('./measure-descriptions/main.ts');
    await measureDescriptions(args);
  },
};

export async function runTask(name: string, args: string[]): Promise<void> {
  const task = TASKS[name];
  if (!task) throw new SetupError(`Name one of these tasks: ${Object.keys(TASKS).join(', ')}.`);
  await task(args);
}
