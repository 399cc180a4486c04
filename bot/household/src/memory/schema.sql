CREATE TABLE memories (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    fact TEXT NOT NULL,
    -- The kind of the text when it was proposed. Its card made it household data.
    origin TEXT NOT NULL,
    author INTEGER NOT NULL,
    private INTEGER NOT NULL,
    day TEXT NOT NULL
) STRICT;

CREATE VIRTUAL TABLE memory_words USING fts5(fact, content = memories, content_rowid = id, tokenize = 'porter unicode61 remove_diacritics 2');
CREATE TRIGGER memory_added AFTER INSERT ON memories BEGIN
    INSERT INTO memory_words (rowid, fact) VALUES (new.id, new.fact);
END;
CREATE TRIGGER memory_removed AFTER DELETE ON memories BEGIN
    INSERT INTO memory_words (memory_words, rowid, fact) VALUES ('delete', old.id, old.fact);
END;
