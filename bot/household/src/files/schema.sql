-- What came with a message. The bytes are kept for a week, so that they can still be saved.
CREATE TABLE uploads (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat INTEGER NOT NULL REFERENCES chats,
    turn INTEGER NOT NULL REFERENCES turns,
    received INTEGER NOT NULL,
    opened INTEGER NOT NULL DEFAULT 0,
    about TEXT NOT NULL,
    text TEXT,
    bytes BLOB
) STRICT;
CREATE INDEX uploads_by_turn ON uploads (turn);

-- The text and kind of files that came through the gate. A row counts while the file's stamp matches.
CREATE TABLE file_texts (path TEXT PRIMARY KEY, stamp TEXT NOT NULL, kind TEXT NOT NULL, text TEXT NOT NULL) STRICT;
