CREATE TABLE memories (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    fact TEXT NOT NULL,
    -- The kind of the text when it was proposed. Its card made it household data.
    origin TEXT NOT NULL,
    author INTEGER NOT NULL,
    private INTEGER NOT NULL,
    day TEXT NOT NULL
) STRICT;

CREATE VIRTUAL TABLE memory_words USING fts5(words, content = '', contentless_delete = 1, tokenize = 'porter unicode61');
