import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { isPosix } from '../../src/main/testing/platform.ts';
import { ScratchCheckout } from '../testing/scratch-checkout.ts';

const INSTALLING = 'Installing packages.';

// The scratch checkout's programs are shell scripts, in a process group.
describe.runIf(isPosix)('installing and building', () => {
  test('sets up once, even with NODE_ENV=production, and keeps standard output clean', async () => {
    const checkout = new ScratchCheckout();
    checkout.env.NODE_ENV = 'production';

    const first = await checkout.run('a b', '--json');
    expect(first.stderr).toContain(INSTALLING);
    expect(first.stderr).toContain('noise from the build');
    expect(JSON.parse(first.stdout).args).toEqual(['a b', '--json']);

    expect(await checkout.run()).toMatchObject({ status: 0, stderr: '' });
  });

  test('builds again when a source changes or the output is gone, but not for a test', async () => {
    const checkout = new ScratchCheckout();
    await checkout.run();

    checkout.write('src/app.test.ts', '');
    checkout.write('src/testing/helper.ts', '');
    expect((await checkout.run()).stderr).toBe('');

    checkout.write('src/app.js', 'console.log("edited")');
    const edited = await checkout.run();
    expect(edited.stdout).toBe('edited\n');
    expect(edited.stderr).not.toContain(INSTALLING);

    checkout.remove('out/renderer');
    expect((await checkout.run()).stderr).toContain('Building.');
  });

  test("keeps the user's own complete install", async () => {
    const checkout = new ScratchCheckout();
    checkout.npm('install');
    const { status, stderr } = await checkout.run();
    expect(status).toBe(0);
    expect(stderr).not.toContain(INSTALLING);
  });

  test.each([
    ['native builds, as npm does on an old Node', '--omit=optional'],
    ['development packages', '--omit=dev'],
  ])('installs again over an install that left out %s', async (_, flag) => {
    const checkout = new ScratchCheckout();
    checkout.npm('install', flag);
    const { status, stderr } = await checkout.run();
    expect(stderr).toContain(INSTALLING);
    expect(status).toBe(0);
    expect(existsSync(checkout.path('node_modules/native'))).toBe(true);
  });

  test('installs again after an interrupted install', async () => {
    const checkout = new ScratchCheckout();
    await checkout.run();
    checkout.remove('node_modules/.package-lock.json');
    checkout.remove('node_modules/vite/main.js');
    expect((await checkout.run()).stderr).toContain(INSTALLING);
    expect(existsSync(checkout.path('node_modules/vite/main.js'))).toBe(true);
  });

  test('never runs a failed build, and tries again next time', async () => {
    const checkout = new ScratchCheckout();
    checkout.write('break', '');
    const failed = await checkout.run();
    expect(failed).toMatchObject({ status: 1, stdout: '' });
    expect(failed.stderr).toMatch(/The build failed\. Its message is above\.\n$/);

    checkout.remove('break');
    expect((await checkout.run()).status).toBe(0);
  });

  test('lets launchers that start together share one set-up', async () => {
    const checkout = new ScratchCheckout();
    const results = await Promise.all([checkout.run(), checkout.run(), checkout.run()]);
    expect(results.map(({ status }) => status)).toEqual([0, 0, 0]);
    expect(results.filter(({ stderr }) => stderr.includes(INSTALLING))).toHaveLength(1);
    expect(checkout.lines('builds.log')).toEqual(['start', 'end']);
  });

  test('waits for the build that a killed launcher left running, then builds afresh', async () => {
    const checkout = new ScratchCheckout();
    checkout.write('hold', '');
    const killed = checkout.start();
    await expect.poll(() => checkout.lines('builds.log')).toEqual(['start']);
    killed.child.kill('SIGKILL');

    const next = checkout.start();
    await expect.poll(() => next.output.stderr).toContain('Waiting for process');
    checkout.remove('hold');
    expect((await next.ended).status).toBe(0);
    expect(checkout.lines('builds.log')).toEqual(['start', 'end', 'start', 'end']);
  });

  test('just runs an installed package', async () => {
    const checkout = new ScratchCheckout().asInstalledPackage();
    expect(await checkout.run('exit', '2')).toMatchObject({ status: 2, stderr: '' });
    expect(existsSync(checkout.path('node_modules'))).toBe(false);
  });
});
