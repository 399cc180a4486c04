CREATE TABLE tasks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    title TEXT NOT NULL,
    kind TEXT NOT NULL,
    due TEXT NOT NULL,
    done INTEGER NOT NULL
) STRICT;
CREATE INDEX tasks_by_state ON tasks (done, id);
