CREATE TABLE members (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    role TEXT NOT NULL,
    joined INTEGER NOT NULL,
    -- Null until it is first known, from Telegram or from the member.
    language TEXT,
    -- Null for the household's.
    zone TEXT,
    may_research INTEGER NOT NULL DEFAULT 1
) STRICT;
CREATE TABLE invitations (code TEXT PRIMARY KEY, role TEXT NOT NULL, expires INTEGER) STRICT;
CREATE TABLE groups (id INTEGER PRIMARY KEY, address INTEGER NOT NULL UNIQUE, title TEXT NOT NULL, language TEXT NOT NULL) STRICT;
CREATE TABLE butlers (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, username TEXT) STRICT;
CREATE TABLE chats (
    id INTEGER PRIMARY KEY,
    butler INTEGER NOT NULL REFERENCES butlers,
    address INTEGER NOT NULL,
    topic INTEGER NOT NULL,
    UNIQUE (butler, address, topic)
) STRICT;

CREATE TABLE inbox (butler INTEGER NOT NULL, id INTEGER NOT NULL, received INTEGER NOT NULL, PRIMARY KEY (butler, id)) STRICT, WITHOUT ROWID;
CREATE INDEX inbox_by_age ON inbox (received);

CREATE TABLE turns (
    id INTEGER PRIMARY KEY,
    chat INTEGER NOT NULL REFERENCES chats,
    number INTEGER NOT NULL,
    member INTEGER,
    state TEXT NOT NULL,
    sent INTEGER NOT NULL,
    unattended INTEGER NOT NULL DEFAULT 0,
    not_before_ms INTEGER NOT NULL DEFAULT 0,
    UNIQUE (chat, number)
) STRICT;
CREATE INDEX open_turns ON turns (chat, number) WHERE state = 'open';
CREATE TABLE entries (
    id INTEGER PRIMARY KEY,
    turn INTEGER NOT NULL REFERENCES turns,
    kind TEXT NOT NULL,
    body TEXT NOT NULL,
    -- The channel's id for the message that brought it.
    message INTEGER
) STRICT;
CREATE INDEX entries_by_turn ON entries (turn);
CREATE INDEX entries_by_message ON entries (message) WHERE message IS NOT NULL;
-- What members and an unexposed model said, by entry. Outside text is never indexed.
CREATE VIRTUAL TABLE entry_words USING fts5(chat, words, content = '', contentless_delete = 1, tokenize = 'porter unicode61');
CREATE TABLE summaries (chat INTEGER PRIMARY KEY REFERENCES chats, upto INTEGER NOT NULL, kind TEXT NOT NULL, text TEXT NOT NULL) STRICT;

CREATE TABLE posts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat INTEGER NOT NULL REFERENCES chats,
    body TEXT NOT NULL,
    version INTEGER NOT NULL DEFAULT 1,
    shown INTEGER NOT NULL DEFAULT 0,
    progress TEXT NOT NULL DEFAULT '{}',
    failure TEXT,
    -- The chat to tell, and what to say there, if the channel refuses this for good.
    if_refused TEXT
) STRICT;
CREATE INDEX waiting_posts ON posts (chat, id) WHERE shown < version;
CREATE TABLE post_messages (
    chat INTEGER NOT NULL REFERENCES chats,
    message INTEGER NOT NULL,
    post INTEGER NOT NULL REFERENCES posts,
    PRIMARY KEY (chat, message)
) STRICT, WITHOUT ROWID;

CREATE TABLE cards (
    post INTEGER PRIMARY KEY REFERENCES posts,
    chat INTEGER NOT NULL REFERENCES chats,
    turn INTEGER NOT NULL REFERENCES turns,
    kind TEXT NOT NULL,
    state TEXT NOT NULL,
    expires INTEGER NOT NULL,
    body TEXT NOT NULL
) STRICT;
CREATE INDEX pending_cards ON cards (chat, expires) WHERE state = 'pending';
CREATE TABLE grants (scope TEXT PRIMARY KEY, member INTEGER NOT NULL, made INTEGER NOT NULL) STRICT;
CREATE TABLE errands (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    turn INTEGER NOT NULL REFERENCES turns,
    post INTEGER NOT NULL REFERENCES posts,
    body TEXT NOT NULL
) STRICT;

CREATE TABLE audit (seq INTEGER PRIMARY KEY, line TEXT NOT NULL) STRICT;
