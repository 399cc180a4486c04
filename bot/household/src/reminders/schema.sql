-- A row outlives its last time, so that the buttons on its message go on working.
CREATE TABLE reminders (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    text TEXT NOT NULL,
    kind TEXT NOT NULL,
    setter INTEGER NOT NULL,
    -- Where it was asked for, and where it goes.
    origin INTEGER NOT NULL REFERENCES chats,
    chat INTEGER NOT NULL REFERENCES chats,
    timing TEXT NOT NULL,
    nag INTEGER NOT NULL,
    -- Null once it has no time left, or is cancelled.
    due INTEGER,
    -- Its newest message, and the time that this was due.
    post INTEGER,
    rung INTEGER,
    -- Null unless that message has yet to be confirmed: then when to admit that it is late, or 0 if it does.
    late_at INTEGER,
    nag_at INTEGER,
    -- Whether the setter has been told that it cannot be delivered.
    reported INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX reminders_due ON reminders (due) WHERE due IS NOT NULL;
CREATE INDEX reminders_unconfirmed ON reminders (late_at) WHERE late_at IS NOT NULL;
CREATE INDEX reminders_nagging ON reminders (nag_at) WHERE nag_at IS NOT NULL;

CREATE TABLE quiet_hours (chat INTEGER PRIMARY KEY REFERENCES chats, hours TEXT NOT NULL) STRICT;
