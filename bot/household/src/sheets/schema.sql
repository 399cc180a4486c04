CREATE TABLE sheets (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- The name, folded for comparison.
    key TEXT NOT NULL,
    -- The name and the columns' names with their kinds, and where the sheet lives.
    body TEXT NOT NULL,
    -- When it went into the bin. An import waits there too, until its card is approved.
    binned INTEGER
) STRICT;
CREATE UNIQUE INDEX sheets_by_name ON sheets (key) WHERE binned IS NULL;

CREATE TABLE sheet_rows (
    sheet INTEGER NOT NULL REFERENCES sheets ON DELETE CASCADE,
    -- Never used twice in a sheet, so that a card cannot come to mean another row.
    number INTEGER NOT NULL,
    -- Separated by U+001F.
    cells TEXT NOT NULL,
    kind TEXT NOT NULL,
    PRIMARY KEY (sheet, number)
) STRICT, WITHOUT ROWID;

-- Files that wait for the answer to a question, such as which comes first, the day or the month.
CREATE TABLE sheet_uploads (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    turn INTEGER NOT NULL,
    name TEXT NOT NULL,
    cells TEXT NOT NULL,
    added INTEGER NOT NULL
) STRICT;

-- Approved changes that Google has yet to get.
CREATE TABLE sheet_writes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    sheet INTEGER NOT NULL REFERENCES sheets ON DELETE CASCADE,
    body TEXT NOT NULL,
    -- Set just before it is sent: how many rows like its own the sheet has if it arrives.
    expected INTEGER
) STRICT;
