CREATE TABLE list_items (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    list TEXT NOT NULL,
    list_kind TEXT NOT NULL,
    text TEXT NOT NULL,
    kind TEXT NOT NULL,
    -- The list's name and the text, folded for comparison.
    list_key TEXT NOT NULL,
    text_key TEXT NOT NULL,
    ticked INTEGER NOT NULL,
    UNIQUE (list_key, text_key)
) STRICT;
CREATE INDEX list_items_in_order ON list_items (list_key, id, ticked);
