CREATE TABLE calendars (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- A digest of its address, or empty for the built-in one.
    source TEXT NOT NULL UNIQUE,
    -- What the settings say of it, or null once they no longer name it.
    setting TEXT,
    -- Where the last sync left off.
    cursor TEXT,
    fresh INTEGER,
    trouble TEXT,
    -- Whether the owner has been told of trouble that only they can fix.
    told INTEGER NOT NULL DEFAULT 0,
    -- What the last sync had to skip.
    skipped TEXT NOT NULL DEFAULT '[]'
) STRICT;
INSERT INTO calendars (id, source, setting) VALUES (1, '', '{"name": "Butler", "kind": "household", "writable": true}');

CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    calendar INTEGER NOT NULL REFERENCES calendars ON DELETE CASCADE,
    uid TEXT NOT NULL,
    kind TEXT NOT NULL,
    edition TEXT NOT NULL,
    -- Bounds on all its occurrences, in seconds.
    first INTEGER NOT NULL,
    last INTEGER NOT NULL,
    words TEXT NOT NULL,
    ics TEXT NOT NULL,
    UNIQUE (calendar, uid)
) STRICT;
CREATE INDEX events_by_span ON events (last, first);

-- Outlives the event, so that outside text that we wrote is still outside when a server hands it back.
CREATE TABLE outside_events (uid TEXT PRIMARY KEY) STRICT;

-- Events whose approved state has yet to reach their server.
CREATE TABLE event_writes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    calendar INTEGER NOT NULL REFERENCES calendars,
    uid TEXT NOT NULL,
    chat INTEGER,
    shown TEXT NOT NULL,
    -- What was sent, from just before the request until its outcome is known.
    sent TEXT,
    -- The post that says it is waiting.
    notice INTEGER,
    UNIQUE (calendar, uid)
) STRICT;

-- Where the server keeps each event, and the version that was last seen there.
CREATE TABLE event_places (
    calendar INTEGER NOT NULL REFERENCES calendars ON DELETE CASCADE,
    uid TEXT NOT NULL,
    href TEXT NOT NULL,
    etag TEXT NOT NULL,
    PRIMARY KEY (calendar, uid)
) STRICT;
CREATE INDEX event_places_by_href ON event_places (calendar, href);
