import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{src,bin,scripts}/**/*.test.{ts,tsx}'],
    globalSetup: 'scripts/build-before-tests.ts',
    // Many tests start real processes, and must pass on a slow, loaded machine.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
