CREATE TABLE briefs (
    chat INTEGER NOT NULL REFERENCES chats,
    edition TEXT NOT NULL,
    time TEXT NOT NULL,
    due INTEGER NOT NULL,
    PRIMARY KEY (chat, edition)
) STRICT;
CREATE TABLE brief_offers (member INTEGER PRIMARY KEY) STRICT;
