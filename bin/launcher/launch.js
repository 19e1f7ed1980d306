import { say, SetupError } from './messages.js';
import { isSupportedNode } from './node-version.js';
import { provideNode } from './provide-node.js';
import { followLauncher, relaunch } from './relaunch.js';

/**
 * Calls `main` on a Node that can run Loopscope: this one, or else one from the cache folder.
 * @param {() => Promise<void>} main
 */
export async function launch(main) {
  followLauncher();
  try {
    if (isSupportedNode(process.versions.node)) await main();
    else await relaunch(await provideNode());
  } catch (error) {
    if (error instanceof SetupError) say(error.message);
    else if (error instanceof Error && 'syscall' in error) say(`Set-up failed. ${error.message}`);
    else throw error;
    process.exitCode = 1;
  }
}
