import { defineConfig } from 'vite';
import { CORE_ENTRIES } from './src/main/install-paths.ts';

// The core has a build of its own: it is ESM, keeps its dependencies outside, and needs no Electron.
export default defineConfig({
  publicDir: false,
  ssr: { external: true },
  build: {
    ssr: true,
    target: 'node22',
    outDir: 'out/core',
    rolldownOptions: {
      input: CORE_ENTRIES,
      output: {
        format: 'es',
        entryFileNames: '[name].js',
        chunkFileNames: 'chunks/[name]-[hash].js',
      },
    },
  },
});
