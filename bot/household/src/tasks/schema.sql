CREATE TABLE tasks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    title TEXT NOT NULL,
    kind TEXT NOT NULL,
    due TEXT NOT NULL,
    done INTEGER NOT NULL,
    rota TEXT NOT NULL DEFAULT '[]',
    repeat TEXT NOT NULL DEFAULT 'null',
    rounds INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX tasks_by_state ON tasks (done, due, id);

-- Who did what. `task` is the task as it stood before, which a second tap puts back.
CREATE TABLE deeds (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    task_id INTEGER NOT NULL,
    task TEXT NOT NULL,
    member INTEGER,
    at INTEGER NOT NULL
) STRICT;
CREATE INDEX deeds_by_task ON deeds (task_id);
