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

  -- Blocks of lines, as text or compressed. A page is 128 events, and may have several blocks.
  CREATE TABLE events (
    trace INTEGER NOT NULL REFERENCES traces ON DELETE CASCADE,
    page INTEGER NOT NULL,
    data ANY NOT NULL,
    key INTEGER PRIMARY KEY
  ) STRICT;
  CREATE INDEX events_by_page ON events (trace, page);

  -- The pages that have an event of a step, or changed it.
  CREATE TABLE step_pages (
    trace INTEGER NOT NULL REFERENCES traces ON DELETE CASCADE,
    step TEXT NOT NULL,
    page INTEGER NOT NULL,
    PRIMARY KEY (trace, step, page)
  ) STRICT, WITHOUT ROWID;

  -- A block with one content on each line. Their keys count up to the last.
  CREATE TABLE content_packs (last_key INTEGER PRIMARY KEY AUTOINCREMENT, data ANY NOT NULL) STRICT;
  CREATE TABLE content_hashes (
    hash INTEGER NOT NULL,
    key INTEGER NOT NULL,
    PRIMARY KEY (hash, key)
  ) STRICT, WITHOUT ROWID;

  -- Which traces use which contents, with a bit for each key. Content that none holds is deleted.
  CREATE TABLE holdings (
    trace INTEGER NOT NULL REFERENCES traces ON DELETE CASCADE,
    row INTEGER NOT NULL,
    bits INTEGER NOT NULL,
    PRIMARY KEY (trace, row)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX holdings_by_row ON holdings (row);

  -- Steps, mentions, texts and traces.totals are derived from the events, and can be rebuilt.
  CREATE TABLE steps (
    trace INTEGER NOT NULL REFERENCES traces ON DELETE CASCADE,
    page INTEGER NOT NULL,
    data ANY NOT NULL,
    key INTEGER PRIMARY KEY
  ) STRICT;
  CREATE INDEX steps_by_page ON steps (trace, page);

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
  -- Every commit adds a segment. Merging them 16 at a time, and not 4, rewrites each word half as often.
  INSERT INTO texts (texts, rank) VALUES ('automerge', 16), ('crisismerge', 64);
  INSERT INTO titles (titles, rank) VALUES ('automerge', 16), ('crisismerge', 64);

  -- Each trace's latest change, so that other processes can follow along.
  CREATE TABLE changes (
    cursor INTEGER PRIMARY KEY AUTOINCREMENT,
    trace_id TEXT NOT NULL UNIQUE
  ) STRICT;

  CREATE TABLE settings (name TEXT PRIMARY KEY, json TEXT NOT NULL) STRICT, WITHOUT ROWID;

  CREATE TABLE agent_files (path TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
`;
