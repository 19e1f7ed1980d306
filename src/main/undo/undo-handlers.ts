import type { Deletable, UNDO_CALLS } from '../../shared/api/undo-calls.ts';
import type { Connections } from '../catalogue/connections.ts';
import type { HandlersOf, Services } from '../server/services.ts';
import type { Shelved } from '../store/set-aside.ts';
import { removeKeepingCopy } from './file-copy.ts';
import { UndoList, type Deletion } from './undo-list.ts';

interface Removers {
  connections: Connections;
  /** Ends whatever this core is writing to the trace. */
  releaseTrace(id: string): Promise<void>;
}

export function undoHandlers(
  { home, store, agents, experiments, onClose, onFault }: Services,
  { connections, releaseTrace }: Removers,
): HandlersOf<typeof UNDO_CALLS> {
  const list = new UndoList(onFault);
  onClose(() => list.close());

  async function erase(table: Shelved, id: string): Promise<void> {
    // Another process, or a late span, can have done it.
    if (!(await store.setAsideIds(table)).includes(id)) return;
    await (table === 'traces' ? store.delete(id) : store.deleteExperiment(id));
  }

  async function eraseWhatAKilledCoreLeft(table: Shelved): Promise<void> {
    for (const id of await store.setAsideIds(table)) await erase(table, id);
  }
  list.track(eraseWhatAKilledCoreLeft('traces'));
  list.track(eraseWhatAKilledCoreLeft('experiments'));

  async function setAside(table: Shelved, id: string): Promise<Deletion> {
    const asideId = await store.setAside(table, id);
    return { undo: () => store.putBack(table, asideId, id), finish: () => erase(table, asideId) };
  }

  async function removeAgent(path: string): Promise<Deletion> {
    await connections.disconnect(path);
    const copy = await removeKeepingCopy(path, () => agents.remove(path));
    return {
      undo: () => copy.restore().then(() => store.addAgentFile(path)),
      async finish() {
        const isListedAgain = (await agents.list()).some((each) => each.path === path);
        if (!isListedAgain) await store.forgetListings(path);
      },
    };
  }

  async function removeSuite(path: string): Promise<Deletion> {
    const { SuiteLibrary } = await import('../suites/suite-library.ts');
    const library = new SuiteLibrary(home, agents.folder, store);
    const copy = await removeKeepingCopy(path, () => library.remove(path));
    return { undo: () => copy.restore().then(() => store.addSuiteFile(path)) };
  }

  async function remove(target: Deletable): Promise<Deletion> {
    switch (target.kind) {
      case 'trace':
        await releaseTrace(target.id);
        return setAside('traces', target.id);
      case 'experiment':
        await experiments.cancel(target.id);
        return setAside('experiments', target.id);
      case 'agent':
        return removeAgent(target.path);
      case 'suite':
        return removeSuite(target.path);
      case 'case': {
        const { removeCase } = await import('../suites/change-suite.ts');
        return removeCase(target.path, target.index, target.was);
      }
    }
  }

  return {
    'undo.delete': async (target) => ({ ticket: list.add(await remove(target)) }),
    'undo.restore': ({ ticket }) => list.undo(ticket),
  };
}
