import { describe, expect, test } from 'vitest';
import { isPosix } from '../../src/main/testing/platform.ts';
import { ScratchCheckout } from '../testing/scratch-checkout.ts';

/** To this project, the Node that runs the tests is too old. */
const needingNode99 = () => new ScratchCheckout('^99.1.0').asInstalledPackage();
const NPM_NODE = 'node_modules/node/bin/node';

function withConda(version = '99.1.0') {
  const checkout = needingNode99();
  checkout.addInstaller('micromamba', 'bin/node', version);
  return checkout;
}

describe.runIf(isPosix)('getting a Node', () => {
  test('takes one from conda-forge before npm, once', async () => {
    const checkout = withConda();
    checkout.addInstaller('npm', NPM_NODE, '99.2.0');
    for (const { stdout } of await Promise.all([checkout.run(), checkout.run()])) {
      expect(JSON.parse(stdout).node).toBe('99.1.0');
    }
    expect((await checkout.run()).stderr).toBe('');
    expect(checkout.lines('installs.log')).toEqual([
      expect.stringMatching(/^micromamba create .* --channel conda-forge nodejs=24$/),
    ]);
  });

  test("falls back on npm's package when conda's Node will not do", async () => {
    const checkout = withConda('99.0.9');
    checkout.addInstaller('npm', NPM_NODE, '99.2.0');
    expect(JSON.parse((await checkout.run()).stdout).node).toBe('99.2.0');
  });

  test('replaces a download that was interrupted', async () => {
    const checkout = withConda();
    checkout.write('cache/node-24/bin/node', 'half a file');
    expect(JSON.parse((await checkout.run()).stdout).node).toBe('99.1.0');
  });

  test('says which Node to install when none can be downloaded', async () => {
    const checkout = needingNode99();
    checkout.remove('tools/npm');
    const { status, stdout, stderr } = await checkout.run();
    expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
    expect(stderr).toMatch(/Install the latest Node 24 .* runs on Node \^99\.1\.0\.\n$/);
  });
});

describe.runIf(isPosix).each([
  ['by replacing the process', []],
  [
    'as a child, where Node has no execve',
    ['--import', 'data:text/javascript,delete process.execve'],
  ],
])('moving to that Node %s', (_, nodeFlags) => {
  async function running(mode: string) {
    const launcher = withConda().start([mode], nodeFlags);
    await expect.poll(() => launcher.output.stdout).toContain('\n');
    return launcher;
  }

  test('passes on the arguments and exit status, and leaves the environment alone', async () => {
    const checkout = withConda();
    const { status, stdout } = await checkout.start(['exit', '2', '$HOME "x"'], nodeFlags).ended;
    const { args, env } = JSON.parse(stdout);
    expect(status).toBe(2);
    expect(args).toEqual(['exit', '2', '$HOME "x"']);
    expect(env.PATH).toBe(checkout.env.PATH);
    expect(Object.keys(env).filter((name) => /^(LOOPSCOPE|NODE)/.test(name))).toEqual([
      'LOOPSCOPE_CACHE',
    ]);
  });

  test.each([
    ['Ctrl-C, which goes to the whole group,', -1],
    ['a signal to the launcher alone', 1],
  ])('delivers %s once', async (_name, sign) => {
    const { child, output, ended } = await running('count');
    process.kill(sign * Number(child.pid), 'SIGINT');
    await expect.poll(() => output.stderr).toContain('signal 1');
    child.kill('SIGTERM');
    const { status: signalsCounted } = await ended;
    expect(signalsCounted).toBe(1);
  });

  test('ends by the signal that ended the core', async () => {
    const { child, ended } = await running('wait');
    child.kill('SIGTERM');
    expect((await ended).signal).toBe('SIGTERM');
  });

  test('takes the core with it when killed', async () => {
    const { child, ended } = await running('count');
    child.kill('SIGKILL');
    expect((await ended).signal).toBe('SIGKILL');
  });
});
