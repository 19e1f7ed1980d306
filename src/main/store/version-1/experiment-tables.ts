export const EXPERIMENT_TABLES = `
  -- Trials and suite runs. Each holds its whole plan, so it outlives the trace or file it came from.
  CREATE TABLE experiments (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    title TEXT NOT NULL,
    subject TEXT NOT NULL,
    status TEXT NOT NULL,
    problem TEXT,
    owner TEXT,
    started_at REAL NOT NULL,
    planned INTEGER NOT NULL,
    received INTEGER NOT NULL,
    outcome TEXT
  ) STRICT;
  CREATE INDEX experiments_by_kind ON experiments (kind, key);
  CREATE INDEX experiments_owned ON experiments (owner) WHERE owner IS NOT NULL;

  CREATE TABLE plans (
    experiment INTEGER PRIMARY KEY REFERENCES experiments ON DELETE CASCADE,
    plan TEXT NOT NULL
  ) STRICT;

  CREATE TABLE samples (
    experiment INTEGER NOT NULL REFERENCES experiments ON DELETE CASCADE,
    seq INTEGER NOT NULL,
    slot TEXT NOT NULL,
    summary TEXT NOT NULL,
    reply TEXT,
    PRIMARY KEY (experiment, seq),
    UNIQUE (experiment, slot)
  ) STRICT;
`;
