import react from '@vitejs/plugin-react';
import { defineConfig, type MainViteConfig } from 'electron-vite';

// The targets are those of Electron 25, the oldest runtime that the desktop spec runs on.

/** One CommonJS file with its dependencies inside: all that a sandboxed preload can load. */
function desktopBundle(name: 'main' | 'preload'): MainViteConfig {
  return {
    build: {
      target: 'node18',
      outDir: `out/${name}`,
      externalizeDeps: false,
      rolldownOptions: {
        input: `src/main/desktop/${name}.ts`,
        output: { format: 'cjs', entryFileNames: 'index.cjs' },
      },
    },
  };
}

export default defineConfig({
  main: desktopBundle('main'),
  preload: desktopBundle('preload'),
  renderer: {
    root: 'src/renderer',
    plugins: [react()],
    build: {
      target: 'chrome114',
      minify: true,
      license: { fileName: 'licenses.md' },
      // The page's content security policy allows no font from a data URL.
      assetsInlineLimit: 0,
      // Monaco is one large chunk, loaded only when an editor opens.
      chunkSizeWarningLimit: 5000,
      // Libraries carry "use client" and the like, which mean nothing in a page's bundle.
      rolldownOptions: { checks: { moduleLevelDirective: false } },
    },
  },
});
