export const TRACE_TABLES = `
  CREATE TABLE traces (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    title TEXT NOT NULL,
    source TEXT NOT NULL,
    agent_path TEXT,
    rerun_of TEXT,
    added_at REAL NOT NULL,
    owner TEXT,
    totals TEXT NOT NULL
  ) STRICT;
  CREATE INDEX traces_owned ON traces (owner) WHERE owner IS NOT NULL;
  CREATE INDEX traces_by_parent ON traces (totals ->> '$.fork.parent');

  CREATE TABLE events (
    trace INTEGER NOT NULL REFERENCES traces ON DELETE CASCADE,
    seq INTEGER NOT NULL,
    type TEXT NOT NULL,
    step TEXT,
    packed TEXT NOT NULL,
    PRIMARY KEY (trace, seq)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX events_by_step ON events (trace, step, seq);

  CREATE TABLE contents (
    key INTEGER PRIMARY KEY,
    ref TEXT NOT NULL UNIQUE,
    deflated INTEGER NOT NULL,
    data BLOB NOT NULL
  ) STRICT;

  -- Which traces refer to which contents. Content that none holds or mentions is deleted.
  CREATE TABLE holdings (
    trace INTEGER NOT NULL REFERENCES traces ON DELETE CASCADE,
    content INTEGER NOT NULL,
    PRIMARY KEY (trace, content)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX holdings_by_content ON holdings (content);

  -- Steps, mentions, texts and traces.totals are derived from the events, and can be rebuilt.
  CREATE TABLE steps (
    trace INTEGER NOT NULL REFERENCES traces ON DELETE CASCADE,
    id TEXT NOT NULL,
    last_seq INTEGER NOT NULL,
    summary TEXT NOT NULL,
    PRIMARY KEY (trace, id)
  ) STRICT;
  CREATE INDEX steps_by_change ON steps (trace, last_seq);

  -- What the findings' detectors keep between events, so that none rereads the trace. Derived too.
  CREATE TABLE finding_memory (
    trace INTEGER NOT NULL REFERENCES traces ON DELETE CASCADE,
    key TEXT NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (trace, key)
  ) STRICT, WITHOUT ROWID;

  -- Where a trace first says a searchable text.
  CREATE TABLE mentions (
    trace INTEGER NOT NULL REFERENCES traces ON DELETE CASCADE,
    content INTEGER NOT NULL,
    seq INTEGER NOT NULL,
    step TEXT,
    PRIMARY KEY (trace, content)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX mentions_by_content ON mentions (content);

  CREATE VIRTUAL TABLE texts USING fts5 (
    text, content = '', contentless_delete = 1, tokenize = 'unicode61 remove_diacritics 2'
  );
  CREATE VIRTUAL TABLE titles USING fts5 (
    text, content = '', contentless_delete = 1, tokenize = 'unicode61 remove_diacritics 2'
  );

  -- Each trace's latest change, so that other processes can follow along.
  CREATE TABLE changes (
    cursor INTEGER PRIMARY KEY AUTOINCREMENT,
    trace_id TEXT NOT NULL UNIQUE
  ) STRICT;

  CREATE TABLE settings (name TEXT PRIMARY KEY, json TEXT NOT NULL) STRICT, WITHOUT ROWID;

  CREATE TABLE agent_files (path TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
`;
