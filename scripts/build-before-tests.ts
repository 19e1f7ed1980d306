// The tests start the built commands, store worker and example server.
export { ensureBuild as setup } from '../bin/launcher/build.js';
