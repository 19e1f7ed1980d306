import { findProgram } from './programs.js';

/**
 * The command that installs conda-forge packages into a folder, if a conda client is on the PATH.
 * @param {string} folder
 * @param {string[]} packages
 * @returns {import('./programs.js').Command | undefined}
 */
export function condaInstall(folder, ...packages) {
  const client = findProgram('micromamba', 'mamba', 'conda');
  if (!client) return undefined;
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  return [client, 'create', '--yes', '--quiet', '--prefix', folder, ...channel, ...packages];
}
