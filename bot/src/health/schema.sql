-- Each part whose last use failed.
CREATE TABLE troubles (
    part TEXT PRIMARY KEY,
    why TEXT NOT NULL,
    since INTEGER NOT NULL,
    -- Failures in a row, until the owner is told.
    failures INTEGER NOT NULL,
    told INTEGER NOT NULL
) STRICT;
