import { proxySettingsSchema, type ProxySettings } from '../../shared/proxy/settings.ts';
import type { Database } from './database.ts';
import { TRACE_NOT_SET_ASIDE } from './set-aside-ids.ts';
import { findTrace, requireTrace, summaryOf } from './traces.ts';

export interface Link {
  traceId: string;
  step: string;
}

export interface LinkQuery {
  key: string;
  /** Also a model call that another request has gone on from. */
  orTaken?: boolean;
  since?: number;
}

export function proxyOperations(db: Database) {
  return {
    proxySettings(): ProxySettings {
      const row = db.get<{ json: string }>("SELECT json FROM settings WHERE name = 'proxy'");
      return proxySettingsSchema.parse(JSON.parse(row?.json ?? '{}'));
    },
    setProxySettings: (settings: ProxySettings) =>
      void db.run("INSERT OR REPLACE INTO settings VALUES ('proxy', ?)", JSON.stringify(settings)),

    addLinks: ({ traceId, step }: Link, keys: readonly string[], at: number) =>
      db.write(() => {
        const trace = requireTrace(db, traceId).key;
        for (const key of keys) {
          db.run('INSERT OR IGNORE INTO proxy_links VALUES (?, ?, ?, ?, 0)', key, trace, step, at);
        }
      }),
    /** Of several that fit, the latest that nothing has gone on from. */
    findLink: ({ key, orTaken = false, since = 0 }: LinkQuery) =>
      db.get<Link>(
        `SELECT traces.id AS traceId, step FROM proxy_links JOIN traces ON traces.key = trace
         WHERE proxy_links.key = ? AND taken <= ? AND at >= ? AND ${TRACE_NOT_SET_ASIDE}
         ORDER BY taken, at DESC LIMIT 1`,
        key,
        Number(orTaken),
        since,
      ),
    takeLink: ({ traceId, step }: Link) =>
      void db.run(
        'UPDATE proxy_links SET taken = 1 WHERE trace = ? AND step = ?',
        findTrace(db, traceId)?.key ?? null,
        step,
      ),

    /** The latest trace of each source, and for the proxy of each upstream. Newest first. */
    arrivals: () =>
      db.read(() =>
        db
          .all<{ id: string }>(
            `SELECT id, max(key) AS latest FROM traces
             WHERE source NOT IN ('run', 'sample') AND ${TRACE_NOT_SET_ASIDE}
             GROUP BY source, iif(source = 'proxy', totals ->> '$.capture.origin', '')
             ORDER BY latest DESC LIMIT 200`,
          )
          .map(({ id }) => summaryOf(requireTrace(db, id))),
      ),
  };
}
