import type { Configuration } from 'electron-builder';
import { APP_ID } from './src/main/desktop/identity.ts';

export default {
  appId: APP_ID,
  // Each platform's own format is made from it.
  icon: 'resources/icon.png',
  artifactName: '${productName}-${version}-${os}-${arch}.${ext}',
  directories: { output: 'release' },
  publish: null,
  files: [
    'out/{core,main,preload,renderer,viewer}/**',
    'resources/**',
    'LICENSE',
    '!node_modules/better-sqlite3/{build,deps,src}/**',
    '!node_modules/better-sqlite3/prebuilds/!(${platform}-${arch}).node',
    '!node_modules/node-addon-api/**',
  ],
  // Only the shell stays in the archive. Worker threads, Python and native code need real files.
  asarUnpack: ['out/{core,renderer,viewer}/**', 'resources/**', 'node_modules/**'],
  // The native modules use N-API, and come prebuilt.
  npmRebuild: false,
  electronLanguages: ['en', 'en-US'],
  electronFuses: {
    // Tool files and the example server run on the app's own Node, so a user needs no other.
    runAsNode: true,
    enableNodeOptionsEnvironmentVariable: false,
    enableNodeCliInspectArguments: false,
    enableEmbeddedAsarIntegrityValidation: true,
    onlyLoadAppFromAsar: true,
    grantFileProtocolExtraPrivileges: false,
    // The app keeps no cookie, and encrypting them would ask for the keychain at every start.
    enableCookieEncryption: false,
    // Apple silicon does not start a changed program until it is signed again.
    resetAdHocDarwinSignature: true,
  },
  fileAssociations: [
    {
      ext: 'loopscope',
      name: 'Loopscope trace',
      description: 'Loopscope trace',
      mimeType: 'application/x-loopscope',
      role: 'Viewer',
    },
  ],
  mac: { target: 'dmg', category: 'public.app-category.developer-tools' },
  win: { target: 'nsis' },
  // electron-builder registers a file type only in an install for all users.
  nsis: { perMachine: true, oneClick: false },
  linux: {
    // A deb also needs the project's address, which the workflow's checkout has.
    target: 'AppImage',
    category: 'Development',
    maintainer: 'Loopscope contributors',
    // `loopscope` is the command line's name.
    executableName: 'loopscope-desktop',
    syncDesktopName: true,
  },
} satisfies Configuration;
