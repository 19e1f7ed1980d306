import { CATALOGUE_TABLES } from './version-1/catalogue-tables.ts';
import { EXPERIMENT_TABLES } from './version-1/experiment-tables.ts';
import { PROXY_TABLES } from './version-1/proxy-tables.ts';
import { REMARK_TABLES } from './version-1/remark-tables.ts';
import { SPAN_TABLES } from './version-1/span-tables.ts';
import { SUITE_TABLES } from './version-1/suite-tables.ts';
import { TAP_TABLES } from './version-1/tap-tables.ts';
import { TRACE_TABLES } from './version-1/trace-tables.ts';

/** Entry N takes a database from version N to N + 1. A released entry is never changed. */
export const MIGRATIONS: readonly string[] = [
  TRACE_TABLES +
    REMARK_TABLES +
    CATALOGUE_TABLES +
    EXPERIMENT_TABLES +
    SUITE_TABLES +
    TAP_TABLES +
    SPAN_TABLES +
    PROXY_TABLES,
];
