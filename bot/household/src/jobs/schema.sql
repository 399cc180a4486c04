CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- As its card showed it. Each text in it has its kind.
    job TEXT NOT NULL,
    owner INTEGER NOT NULL,
    chat INTEGER NOT NULL REFERENCES chats,
    due INTEGER,
    -- The run whose outcome is awaited.
    turn INTEGER,
    failing INTEGER NOT NULL DEFAULT 0
) STRICT;
