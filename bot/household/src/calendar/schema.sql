CREATE TABLE calendars (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- Its name and address, or empty for the built-in one.
    source TEXT NOT NULL UNIQUE,
    -- What the settings say of it, or null once they no longer name it.
    setting TEXT,
    -- Where the last sync left off.
    cursor TEXT,
    fresh INTEGER,
    trouble TEXT,
    -- Whether the owner has been told of trouble that only they can fix.
    told INTEGER NOT NULL DEFAULT 0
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
    origin TEXT NOT NULL,
    shown TEXT NOT NULL,
    -- The other half of the same change, which must succeed first.
    follows INTEGER REFERENCES event_writes ON DELETE SET NULL,
    -- What was sent, from just before the request until its outcome is known.
    sent TEXT,
    tries INTEGER NOT NULL DEFAULT 0,
    -- The post that says that it is waiting, or 0 if there is nobody to tell.
    notice INTEGER,
    UNIQUE (calendar, uid)
) STRICT;
CREATE INDEX event_writes_in_order ON event_writes (calendar, tries, id);
CREATE INDEX event_writes_by_follows ON event_writes (follows);
CREATE INDEX event_writes_by_notice ON event_writes (notice);

-- What each server holds, and the version that was last seen there.
CREATE TABLE event_places (
    calendar INTEGER NOT NULL REFERENCES calendars,
    href TEXT NOT NULL,
    etag TEXT NOT NULL,
    uid TEXT,
    -- Why it could not be read. This is outside text.
    skipped TEXT,
    PRIMARY KEY (calendar, href)
) STRICT;
CREATE INDEX event_places_by_uid ON event_places (calendar, uid);
CREATE INDEX event_places_skipped ON event_places (calendar) WHERE skipped NOT NULL;

-- Ties a task to its twin on a server.
CREATE TABLE task_links (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    calendar INTEGER NOT NULL REFERENCES calendars,
    task INTEGER,
    href TEXT,
    body TEXT NOT NULL,
    UNIQUE (calendar, href),
    UNIQUE (calendar, task)
) STRICT;
