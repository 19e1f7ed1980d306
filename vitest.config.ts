import { defineConfig } from 'vitest/config';
import { useRealTempFolder } from './scripts/real-temp-folder.ts';

useRealTempFolder();

// Many tests start real processes, and must pass on a slow, loaded machine.
const patience = {
  testTimeout: 120_000,
  hookTimeout: 60_000,
  expect: { poll: { timeout: 30_000 } },
};

export default defineConfig({
  test: {
    // Most tests wait on processes, so the default of one core fewer leaves a small machine idle.
    maxWorkers: '100%',
    globalSetup: 'scripts/build-before-tests.ts',
    projects: [
      {
        test: {
          ...patience,
          name: 'pure',
          include: ['src/{shared,renderer}/**/*.test.{ts,tsx}'],
          // They start nothing and change no global, so they can share loaded modules.
          isolate: false,
        },
      },
      {
        test: {
          ...patience,
          name: 'core',
          include: ['{src/main,bench,bin,scripts}/**/*.test.ts'],
          setupFiles: 'scripts/isolate-tests.ts',
        },
      },
    ],
  },
});
