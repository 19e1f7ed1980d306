export const CATALOGUE_TABLES = `
  CREATE TABLE tools (
    key INTEGER PRIMARY KEY,
    server TEXT NOT NULL,
    name TEXT NOT NULL,
    UNIQUE (server, name)
  ) STRICT;

  -- A server's definition, or an edit over one. A version that is not kept goes with its traces.
  CREATE TABLE tool_versions (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    tool INTEGER NOT NULL REFERENCES tools,
    -- With a base, the body is an edit. Without, it is the definition.
    base INTEGER REFERENCES tool_versions,
    body TEXT NOT NULL,
    first_seen_at REAL NOT NULL,
    kept INTEGER NOT NULL DEFAULT 0,
    -- When the user last wrote or confirmed this edit against this base.
    written_at REAL,
    note TEXT NOT NULL DEFAULT ''
  ) STRICT;
  CREATE INDEX tool_versions_by_tool ON tool_versions (tool);
  CREATE INDEX tool_versions_by_base ON tool_versions (base);

  CREATE TABLE dismissed_tool_changes (
    version INTEGER NOT NULL REFERENCES tool_versions ON DELETE CASCADE,
    at REAL NOT NULL,
    PRIMARY KEY (version, at)
  ) STRICT, WITHOUT ROWID;

  -- Tools that were listed or offered together. Each model call adds one row, not one for each tool.
  CREATE TABLE tool_sets (key INTEGER PRIMARY KEY, hash TEXT NOT NULL UNIQUE) STRICT;
  CREATE TABLE tool_set_members (
    tool_set INTEGER NOT NULL REFERENCES tool_sets ON DELETE CASCADE,
    version INTEGER NOT NULL REFERENCES tool_versions,
    PRIMARY KEY (tool_set, version)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX tool_set_members_by_version ON tool_set_members (version);

  -- Derived from the events, but for a listing with no trace, which came from connecting.
  CREATE TABLE tool_sightings (
    key INTEGER PRIMARY KEY,
    kind TEXT NOT NULL CHECK (kind IN ('listed', 'offered', 'called')),
    tool_set INTEGER NOT NULL REFERENCES tool_sets,
    trace INTEGER REFERENCES traces ON DELETE CASCADE,
    step TEXT,
    agent_path TEXT,
    -- Of a listing.
    server TEXT,
    at REAL NOT NULL,
    UNIQUE (trace, step, kind)
  ) STRICT;
  CREATE INDEX tool_sightings_by_set ON tool_sightings (tool_set, agent_path, kind, server, at);

  -- Derived from the events.
  CREATE TABLE tool_calls (
    trace INTEGER NOT NULL REFERENCES traces ON DELETE CASCADE,
    step TEXT NOT NULL,
    tool INTEGER NOT NULL REFERENCES tools,
    version INTEGER NOT NULL REFERENCES tool_versions,
    at REAL NOT NULL,
    by_hand INTEGER NOT NULL,
    -- Null until it has a result.
    status TEXT,
    result_bytes INTEGER,
    PRIMARY KEY (trace, step)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX tool_calls_by_result ON tool_calls (tool, status, result_bytes);
  CREATE INDEX tool_calls_by_time ON tool_calls (tool, at);
  CREATE INDEX tool_calls_by_version ON tool_calls (version);
`;
