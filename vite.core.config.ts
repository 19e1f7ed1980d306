import { defineConfig, type Plugin } from 'vite';
import { CORE_ENTRIES } from './src/main/install-paths.ts';

/**
 * Native modules, and a package that reads its own files. Each is in package.json's
 * `dependencies`. All else is bundled, so users need not install it, and Node need not find it.
 */
const INSTALLED = ['@napi-rs/keyring', 'better-sqlite3', 'jiti'];

/** In a packaged app, the project's own package.json is in an archive, out of the core's sight. */
const markAsModules: Plugin = {
  name: 'mark-as-modules',
  generateBundle() {
    this.emitFile({ type: 'asset', fileName: 'package.json', source: '{ "type": "module" }\n' });
  },
};

// The core has a build of its own: it is ESM, and needs no Electron.
export default defineConfig({
  publicDir: false,
  plugins: [markAsModules],
  ssr: { noExternal: true, external: INSTALLED },
  build: {
    ssr: true,
    target: 'node22',
    outDir: 'out/core',
    license: { fileName: 'licenses.md' },
    rolldownOptions: {
      input: CORE_ENTRIES,
      output: {
        format: 'es',
        // Each thread keeps the text of its code in memory. Names stay, for errors and profiles.
        minify: { compress: false, mangle: false, codegen: { removeWhitespace: true } },
        comments: { legal: true, annotation: false, jsdoc: false },
        entryFileNames: '[name].js',
        chunkFileNames: 'chunks/[name]-[hash].js',
      },
    },
  },
});
