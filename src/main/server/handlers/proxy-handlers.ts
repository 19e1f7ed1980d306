import type { PROXY_CALLS } from '../../../shared/api/proxy-calls.ts';
import type { HandlersOf, Services } from '../services.ts';

export function proxyHandlers({ proxy, store }: Services): HandlersOf<typeof PROXY_CALLS> {
  return {
    async 'proxy.state'() {
      // A pause is stored before its request is listed as held, and the page asks on seeing it.
      if (proxy.state().hold !== 'off') await proxy.recorded();
      return proxy.state();
    },
    'proxy.addUpstream': (upstream) => proxy.addUpstream(upstream),
    'proxy.removeUpstream': ({ name }) => proxy.removeUpstream(name),
    'proxy.switch': (switches) => proxy.flip(switches),
    'proxy.heldBody': async ({ id }) => proxy.holds.bodyOf(id),
    'proxy.release': async ({ id, ...verdict }) => proxy.holds.release(id, verdict),
    'proxy.openSession': (session) => proxy.openSession(session),
    'proxy.closeSession': ({ id }) => proxy.closeSession(id),
    'connect.arrivals': () => store.arrivals(),
  };
}
