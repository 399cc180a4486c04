PRAGMA foreign_keys = OFF;
BEGIN;
CREATE TABLE versions (feature TEXT PRIMARY KEY, version INTEGER NOT NULL) STRICT;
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
CREATE TABLE entries (
    id INTEGER PRIMARY KEY,
    turn INTEGER NOT NULL REFERENCES turns,
    kind TEXT NOT NULL,
    body TEXT NOT NULL,
    -- The channel's id for the message that brought it.
    message INTEGER
) STRICT;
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
CREATE TABLE grants (scope TEXT PRIMARY KEY, member INTEGER NOT NULL, made INTEGER NOT NULL) STRICT;
CREATE TABLE errands (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    turn INTEGER NOT NULL REFERENCES turns,
    post INTEGER NOT NULL REFERENCES posts,
    body TEXT NOT NULL
) STRICT;
CREATE TABLE audit (seq INTEGER PRIMARY KEY, line TEXT NOT NULL) STRICT;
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
CREATE TABLE outside_events (uid TEXT PRIMARY KEY) STRICT;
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
CREATE TABLE event_places (
    calendar INTEGER NOT NULL REFERENCES calendars,
    href TEXT NOT NULL,
    etag TEXT NOT NULL,
    uid TEXT,
    -- Why it could not be read. This is outside text.
    skipped TEXT,
    PRIMARY KEY (calendar, href)
) STRICT;
CREATE TABLE task_links (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    calendar INTEGER NOT NULL REFERENCES calendars,
    task INTEGER,
    href TEXT,
    body TEXT NOT NULL,
    UNIQUE (calendar, href),
    UNIQUE (calendar, task)
) STRICT;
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
CREATE TABLE deeds (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    task_id INTEGER NOT NULL,
    task TEXT NOT NULL,
    member INTEGER,
    at INTEGER NOT NULL
) STRICT;
CREATE TABLE boards (
    board TEXT NOT NULL,
    subject TEXT NOT NULL,
    chat INTEGER NOT NULL REFERENCES chats,
    post INTEGER NOT NULL REFERENCES posts,
    page INTEGER NOT NULL,
    PRIMARY KEY (board, subject, chat)
) STRICT;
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
CREATE TABLE quiet_hours (chat INTEGER PRIMARY KEY REFERENCES chats, hours TEXT NOT NULL) STRICT;
CREATE TABLE briefs (
    chat INTEGER NOT NULL REFERENCES chats,
    edition TEXT NOT NULL,
    time TEXT NOT NULL,
    due INTEGER NOT NULL,
    PRIMARY KEY (chat, edition)
) STRICT;
CREATE TABLE brief_offers (member INTEGER PRIMARY KEY) STRICT;
CREATE TABLE weather_home (id INTEGER PRIMARY KEY CHECK (id = 1), place TEXT NOT NULL) STRICT;
CREATE TABLE weather_asks (id INTEGER PRIMARY KEY, chat INTEGER NOT NULL REFERENCES chats, place TEXT) STRICT;
CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- As its card showed it. Each text in it has its kind.
    job TEXT NOT NULL,
    owner INTEGER NOT NULL,
    chat INTEGER NOT NULL REFERENCES chats,
    due INTEGER,
    -- The run whose outcome is awaited.
    turn INTEGER,
    failing INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE TABLE sheets (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- The name, folded for comparison.
    key TEXT NOT NULL,
    -- The name and the columns' names with their kinds, and where the sheet lives.
    body TEXT NOT NULL,
    -- When it went into the bin. An import waits there too, until its card is approved.
    binned INTEGER
) STRICT;
CREATE TABLE sheet_rows (
    sheet INTEGER NOT NULL REFERENCES sheets ON DELETE CASCADE,
    -- Never used twice in a sheet, so that a card cannot come to mean another row.
    number INTEGER NOT NULL,
    -- Separated by U+001F.
    cells TEXT NOT NULL,
    kind TEXT NOT NULL,
    PRIMARY KEY (sheet, number)
) STRICT, WITHOUT ROWID;
CREATE TABLE sheet_uploads (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    turn INTEGER NOT NULL,
    name TEXT NOT NULL,
    cells TEXT NOT NULL,
    added INTEGER NOT NULL
) STRICT;
CREATE TABLE sheet_writes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    sheet INTEGER NOT NULL REFERENCES sheets ON DELETE CASCADE,
    body TEXT NOT NULL,
    -- Set just before it is sent: how many rows like its own the sheet has if it arrives.
    expected INTEGER
) STRICT;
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
CREATE TABLE file_texts (path TEXT PRIMARY KEY, stamp TEXT NOT NULL, kind TEXT NOT NULL, text TEXT NOT NULL) STRICT;
CREATE TABLE memories (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    fact TEXT NOT NULL,
    -- The kind of the text when it was proposed. Its card made it household data.
    origin TEXT NOT NULL,
    author INTEGER NOT NULL,
    private INTEGER NOT NULL,
    day TEXT NOT NULL
) STRICT;
CREATE VIRTUAL TABLE memory_words USING fts5(words, content = '', contentless_delete = 1, tokenize = 'porter unicode61');
CREATE TABLE approved_skills (name TEXT PRIMARY KEY, text TEXT NOT NULL) STRICT;
CREATE TABLE chat_models (chat INTEGER PRIMARY KEY REFERENCES chats, model TEXT NOT NULL) STRICT;
CREATE TABLE usage (
    day TEXT NOT NULL,
    model TEXT NOT NULL,
    calls INTEGER NOT NULL,
    input INTEGER NOT NULL,
    cached INTEGER NOT NULL,
    output INTEGER NOT NULL,
    PRIMARY KEY (day, model)
) STRICT, WITHOUT ROWID;
CREATE TABLE blocked_sites (host TEXT PRIMARY KEY) STRICT;
DELETE FROM approved_skills;
INSERT INTO approved_skills VALUES ('tidy', '---
name: tidy
description: Tidying up
---
One room a day.');
DELETE FROM audit;
INSERT INTO audit VALUES (1, '{"butler":null,"event":"paired","member":4242,"run":"butler","seq":1,"summary":"The settings named the owner","ts":"2027-01-02T18:29:25.011Z"}');
INSERT INTO audit VALUES (2, '{"butler":"butler","event":"admitted","group":-500,"member":4242,"run":"butler","seq":2,"summary":"Ann admitted a group","ts":"2027-01-02T18:29:25.100Z"}');
INSERT INTO audit VALUES (3, '{"butler":"butler","event":"turn","exposed":false,"member":7,"run":"turn-1","seq":3,"state":"done","steps":1,"summary":"Answered","ts":"2027-01-02T18:29:25.216Z"}');
INSERT INTO audit VALUES (4, '{"butler":"butler","event":"turn","exposed":false,"member":8,"run":"turn-2","seq":4,"state":"done","steps":1,"summary":"Answered","ts":"2027-01-02T18:29:25.310Z"}');
INSERT INTO audit VALUES (5, '{"approvedBy":"policy","butler":"butler","event":"ran","proposedBy":4242,"run":"turn-3","seq":5,"summary":"Remember, for the household: Cal is allergic to cashews","tool":"remember","ts":"2027-01-02T18:29:25.384Z"}');
INSERT INTO audit VALUES (6, '{"butler":"butler","event":"turn","exposed":false,"member":4242,"run":"turn-3","seq":6,"state":"done","steps":1,"summary":"Answered","ts":"2027-01-02T18:29:25.413Z"}');
INSERT INTO audit VALUES (7, '{"approvedBy":"policy","butler":"butler","event":"ran","proposedBy":4242,"run":"turn-4","seq":7,"summary":"Remember, for you only: Ben''s present is a kayak","tool":"remember","ts":"2027-01-02T18:29:25.476Z"}');
INSERT INTO audit VALUES (8, '{"butler":"butler","event":"turn","exposed":false,"member":4242,"run":"turn-4","seq":8,"state":"done","steps":1,"summary":"Answered","ts":"2027-01-02T18:29:25.513Z"}');
INSERT INTO audit VALUES (9, '{"butler":"butler","card":6,"event":"proposed","exposed":false,"proposedBy":4242,"run":"turn-5","seq":9,"summary":"Add event: Dentist, Tuesday 8 January 2030, 15:00–16:00","ts":"2027-01-02T18:29:25.601Z"}');
INSERT INTO audit VALUES (10, '{"butler":"butler","event":"turn","exposed":false,"member":4242,"run":"turn-5","seq":10,"state":"done","steps":1,"summary":"Answered","ts":"2027-01-02T18:29:25.672Z"}');
INSERT INTO audit VALUES (11, '{"approvedBy":4242,"butler":"butler","event":"ran","proposedBy":4242,"run":"turn-5","seq":11,"summary":"Add event: Dentist, Tuesday 8 January 2030, 15:00–16:00","tool":"calendar_add","ts":"2027-01-02T18:29:25.730Z"}');
INSERT INTO audit VALUES (12, '{"butler":"butler","card":6,"event":"approved","member":4242,"proposedBy":4242,"run":"turn-5","seq":12,"summary":"Add event: Dentist, Tuesday 8 January 2030, 15:00–16:00","ts":"2027-01-02T18:29:25.730Z"}');
INSERT INTO audit VALUES (13, '{"butler":"butler","card":7,"event":"proposed","exposed":false,"proposedBy":4242,"run":"turn-7","seq":13,"summary":"Add event: Swimming, Thursday 10 January 2030, 17:00–18:00\nRepeats every week on Thursday","ts":"2027-01-02T18:29:25.873Z"}');
INSERT INTO audit VALUES (14, '{"butler":"butler","event":"turn","exposed":false,"member":4242,"run":"turn-7","seq":14,"state":"done","steps":1,"summary":"Answered","ts":"2027-01-02T18:29:25.916Z"}');
INSERT INTO audit VALUES (15, '{"approvedBy":4242,"butler":"butler","event":"ran","proposedBy":4242,"run":"turn-7","seq":15,"summary":"Add event: Swimming, Thursday 10 January 2030, 17:00–18:00\nRepeats every week on Thursday","tool":"calendar_add","ts":"2027-01-02T18:29:26.508Z"}');
INSERT INTO audit VALUES (16, '{"butler":"butler","card":7,"event":"approved","member":4242,"proposedBy":4242,"run":"turn-7","seq":16,"summary":"Add event: Swimming, Thursday 10 January 2030, 17:00–18:00\nRepeats every week on Thursday","ts":"2027-01-02T18:29:26.508Z"}');
INSERT INTO audit VALUES (17, '{"butler":"butler","card":8,"event":"proposed","exposed":false,"proposedBy":4242,"run":"turn-9","seq":17,"summary":"Add task: Bins, due Monday 7 January 2030 · every week on Monday · Ann, then User8","ts":"2027-01-02T18:29:27.508Z"}');
INSERT INTO audit VALUES (18, '{"butler":"butler","event":"turn","exposed":false,"member":4242,"run":"turn-9","seq":18,"state":"done","steps":1,"summary":"Answered","ts":"2027-01-02T18:29:27.552Z"}');
INSERT INTO audit VALUES (19, '{"approvedBy":4242,"butler":"butler","event":"ran","proposedBy":4242,"run":"turn-9","seq":19,"summary":"Add task: Bins, due Monday 7 January 2030 · every week on Monday · Ann, then User8","tool":"task_add","ts":"2027-01-02T18:29:28.460Z"}');
INSERT INTO audit VALUES (20, '{"butler":"butler","card":8,"event":"approved","member":4242,"proposedBy":4242,"run":"turn-9","seq":20,"summary":"Add task: Bins, due Monday 7 January 2030 · every week on Monday · Ann, then User8","ts":"2027-01-02T18:29:28.460Z"}');
INSERT INTO audit VALUES (21, '{"butler":"butler","event":"command","member":4242,"run":"butler","seq":21,"summary":"Ann used /tasks","ts":"2027-01-02T18:29:29.460Z"}');
INSERT INTO audit VALUES (22, '{"butler":"butler","event":"tap","member":4242,"run":"butler","seq":22,"summary":"Ann tapped “☐ Bins”","ts":"2027-01-02T18:29:30.453Z"}');
INSERT INTO audit VALUES (23, '{"butler":"butler","event":"command","member":4242,"run":"butler","seq":23,"summary":"Ann used /add","ts":"2027-01-02T18:29:31.423Z"}');
INSERT INTO audit VALUES (24, '{"butler":"butler","event":"tap","member":4242,"run":"butler","seq":24,"summary":"Ann tapped “☐ milk”","ts":"2027-01-02T18:29:32.421Z"}');
INSERT INTO audit VALUES (25, '{"butler":"butler","card":11,"event":"proposed","exposed":false,"proposedBy":4242,"run":"turn-11","seq":25,"summary":"Add to Shopping: tea","ts":"2027-01-02T18:29:33.477Z"}');
INSERT INTO audit VALUES (26, '{"butler":"butler","event":"turn","exposed":false,"member":4242,"run":"turn-11","seq":26,"state":"done","steps":1,"summary":"Answered","ts":"2027-01-02T18:29:33.519Z"}');
INSERT INTO audit VALUES (27, '{"butler":"butler","event":"granted","member":4242,"run":"turn-11","seq":27,"summary":"Ann always allows list-add","ts":"2027-01-02T18:29:34.436Z"}');
INSERT INTO audit VALUES (28, '{"approvedBy":4242,"butler":"butler","event":"ran","proposedBy":4242,"run":"turn-11","seq":28,"summary":"Add to Shopping: tea","tool":"list_add","ts":"2027-01-02T18:29:34.436Z"}');
INSERT INTO audit VALUES (29, '{"butler":"butler","card":11,"event":"approved","member":4242,"proposedBy":4242,"run":"turn-11","seq":29,"summary":"Add to Shopping: tea","ts":"2027-01-02T18:29:34.436Z"}');
INSERT INTO audit VALUES (30, '{"approvedBy":"policy","butler":"butler","event":"ran","proposedBy":4242,"run":"turn-13","seq":30,"summary":"Reminder: Renew passports · Thursday 1 January 2099, 10:00","tool":"remind","ts":"2027-01-02T18:29:36.493Z"}');
INSERT INTO audit VALUES (31, '{"butler":"butler","event":"turn","exposed":false,"member":4242,"run":"turn-13","seq":31,"state":"done","steps":1,"summary":"Answered","ts":"2027-01-02T18:29:36.520Z"}');
INSERT INTO audit VALUES (32, '{"approvedBy":"policy","butler":"butler","event":"ran","proposedBy":4242,"run":"turn-14","seq":32,"summary":"Reminder: Water the plants · Sunday 6 January 2030, 09:00, then every week on Sunday","tool":"remind","ts":"2027-01-02T18:29:37.495Z"}');
INSERT INTO audit VALUES (33, '{"butler":"butler","event":"turn","exposed":false,"member":4242,"run":"turn-14","seq":33,"state":"done","steps":1,"summary":"Answered","ts":"2027-01-02T18:29:37.542Z"}');
INSERT INTO audit VALUES (34, '{"butler":"butler","card":14,"event":"proposed","exposed":false,"proposedBy":4242,"run":"turn-15","seq":34,"summary":"Standing job: Plan the week\nFriday 11 January 2030, 17:00, then every week on Friday\nIt can change nothing without a card. /jobs stops it.","ts":"2027-01-02T18:29:38.480Z"}');
INSERT INTO audit VALUES (35, '{"butler":"butler","event":"turn","exposed":false,"member":4242,"run":"turn-15","seq":35,"state":"done","steps":1,"summary":"Answered","ts":"2027-01-02T18:29:38.512Z"}');
INSERT INTO audit VALUES (36, '{"approvedBy":4242,"butler":"butler","event":"ran","proposedBy":4242,"run":"turn-15","seq":36,"summary":"Standing job: Plan the week\nFriday 11 January 2030, 17:00, then every week on Friday\nIt can change nothing without a card. /jobs stops it.","tool":"job_add","ts":"2027-01-02T18:29:39.420Z"}');
INSERT INTO audit VALUES (37, '{"butler":"butler","card":14,"event":"approved","member":4242,"proposedBy":4242,"run":"turn-15","seq":37,"summary":"Standing job: Plan the week\nFriday 11 January 2030, 17:00, then every week on Friday\nIt can change nothing without a card. /jobs stops it.","ts":"2027-01-02T18:29:39.420Z"}');
INSERT INTO audit VALUES (38, '{"butler":"butler","card":15,"event":"proposed","exposed":false,"proposedBy":4242,"run":"turn-17","seq":38,"summary":"☑ 1. Create the sheet Expenses, with the columns cost, what\n☑ 2. Add to Expenses: cost: 42.50 · what: petrol\n☑ 3. Add to Expenses: cost: 3 · what: =1+1","ts":"2027-01-02T18:29:40.462Z"}');
INSERT INTO audit VALUES (39, '{"butler":"butler","event":"turn","exposed":false,"member":4242,"run":"turn-17","seq":39,"state":"done","steps":1,"summary":"Answered","ts":"2027-01-02T18:29:40.495Z"}');
INSERT INTO audit VALUES (40, '{"approvedBy":4242,"butler":"butler","event":"ran","proposedBy":4242,"run":"turn-17","seq":40,"summary":"Create the sheet Expenses, with the columns cost, what","tool":"sheet_append","ts":"2027-01-02T18:29:41.449Z"}');
INSERT INTO audit VALUES (41, '{"approvedBy":4242,"butler":"butler","event":"ran","proposedBy":4242,"run":"turn-17","seq":41,"summary":"Add to Expenses: cost: 42.50 · what: petrol","tool":"sheet_append","ts":"2027-01-02T18:29:41.449Z"}');
INSERT INTO audit VALUES (42, '{"approvedBy":4242,"butler":"butler","event":"ran","proposedBy":4242,"run":"turn-17","seq":42,"summary":"Add to Expenses: cost: 3 · what: =1+1","tool":"sheet_append","ts":"2027-01-02T18:29:41.449Z"}');
INSERT INTO audit VALUES (43, '{"butler":"butler","card":15,"event":"approved","member":4242,"proposedBy":4242,"run":"turn-17","seq":43,"summary":"Create the sheet Expenses, with the columns cost, what\nAdd to Expenses: cost: 42.50 · what: petrol\nAdd to Expenses: cost: 3 · what: =1+1","ts":"2027-01-02T18:29:41.449Z"}');
INSERT INTO audit VALUES (44, '{"butler":"butler","card":16,"event":"proposed","exposed":false,"proposedBy":4242,"run":"turn-19","seq":44,"summary":"Write the household file car/tyres.txt:\n205/55 R16","ts":"2027-01-02T18:29:42.500Z"}');
INSERT INTO audit VALUES (45, '{"butler":"butler","event":"turn","exposed":false,"member":4242,"run":"turn-19","seq":45,"state":"done","steps":1,"summary":"Answered","ts":"2027-01-02T18:29:42.528Z"}');
INSERT INTO audit VALUES (46, '{"approvedBy":4242,"butler":"butler","event":"ran","proposedBy":4242,"run":"turn-19","seq":46,"summary":"Write the household file car/tyres.txt:\n205/55 R16","tool":"file_write","ts":"2027-01-02T18:29:43.429Z"}');
INSERT INTO audit VALUES (47, '{"butler":"butler","card":16,"event":"approved","member":4242,"proposedBy":4242,"run":"turn-19","seq":47,"summary":"Write the household file car/tyres.txt:\n205/55 R16","ts":"2027-01-02T18:29:43.429Z"}');
INSERT INTO audit VALUES (48, '{"butler":"butler","card":17,"event":"proposed","exposed":false,"proposedBy":4242,"run":"turn-21","seq":48,"summary":"Write the household file car/oil.txt:\n5W-30","ts":"2027-01-02T18:29:44.504Z"}');
INSERT INTO audit VALUES (49, '{"butler":"butler","event":"turn","exposed":false,"member":4242,"run":"turn-21","seq":49,"state":"done","steps":1,"summary":"Answered","ts":"2027-01-02T18:29:44.534Z"}');
INSERT INTO audit VALUES (50, '{"approvedBy":4242,"butler":"butler","event":"ran","proposedBy":4242,"run":"turn-21","seq":50,"summary":"Write the household file car/oil.txt:\n5W-30","tool":"file_write","ts":"2027-01-02T18:29:45.439Z"}');
INSERT INTO audit VALUES (51, '{"butler":"butler","card":17,"event":"approved","member":4242,"proposedBy":4242,"run":"turn-21","seq":51,"summary":"Write the household file car/oil.txt:\n5W-30","ts":"2027-01-02T18:29:45.439Z"}');
INSERT INTO audit VALUES (52, '{"butler":"butler","event":"command","member":4242,"run":"butler","seq":52,"summary":"Ann used /skills","ts":"2027-01-02T18:29:46.428Z"}');
INSERT INTO audit VALUES (53, '{"butler":"butler","event":"tap","member":4242,"run":"butler","seq":53,"summary":"Ann tapped “Approve”","ts":"2027-01-02T18:29:48.442Z"}');
INSERT INTO audit VALUES (54, '{"butler":"butler","event":"skill","member":4242,"run":"butler","seq":54,"summary":"Approved the skill tidy","text":"---\nname: tidy\ndescription: Tidying up\n---\nOne room a day.","ts":"2027-01-02T18:29:48.442Z"}');
INSERT INTO audit VALUES (55, '{"butler":"butler","event":"command","member":4242,"run":"butler","seq":55,"summary":"Ann used /quiet","ts":"2027-01-02T18:29:49.424Z"}');
INSERT INTO audit VALUES (56, '{"butler":"butler","event":"command","member":4242,"run":"butler","seq":56,"summary":"Ann used /home","ts":"2027-01-02T18:29:50.436Z"}');
INSERT INTO audit VALUES (57, '{"butler":"butler","card":23,"event":"proposed","exposed":true,"proposedBy":4242,"run":"turn-23","seq":57,"summary":"Add event: School trip, Friday 11 January 2030, all day","ts":"2027-01-02T18:29:53.484Z"}');
INSERT INTO audit VALUES (58, '{"butler":"butler","event":"turn","exposed":true,"member":4242,"run":"turn-23","seq":58,"state":"done","steps":1,"summary":"Answered","ts":"2027-01-02T18:29:53.519Z"}');
INSERT INTO audit VALUES (59, '{"approvedBy":4242,"butler":"butler","event":"ran","proposedBy":4242,"run":"turn-23","seq":59,"summary":"Add event: School trip, Friday 11 January 2030, all day","tool":"calendar_add","ts":"2027-01-02T18:29:53.560Z"}');
INSERT INTO audit VALUES (60, '{"butler":"butler","card":23,"event":"approved","member":4242,"proposedBy":4242,"run":"turn-23","seq":60,"summary":"Add event: School trip, Friday 11 January 2030, all day","ts":"2027-01-02T18:29:53.560Z"}');
INSERT INTO audit VALUES (61, '{"butler":"butler","event":"turn","exposed":true,"member":4242,"run":"turn-25","seq":61,"state":"done","steps":1,"summary":"Answered","ts":"2027-01-02T18:29:54.597Z"}');
INSERT INTO audit VALUES (62, '{"approvedBy":"policy","butler":"butler","event":"ran","proposedBy":4242,"run":"turn-26","seq":62,"summary":"Ask the web: pool hours","tool":"research","ts":"2027-01-02T18:29:55.496Z"}');
INSERT INTO audit VALUES (63, '{"butler":"butler","error":null,"event":"research","run":"turn-26","seq":63,"sources":["http://127.0.0.1:35719/pool"],"summary":"Looked up","ts":"2027-01-02T18:29:55.657Z"}');
INSERT INTO audit VALUES (64, '{"butler":"butler","event":"turn","exposed":true,"member":4242,"run":"turn-26","seq":64,"state":"done","steps":2,"summary":"Answered","ts":"2027-01-02T18:29:55.677Z"}');
INSERT INTO audit VALUES (65, '{"butler":"butler","card":27,"event":"proposed","exposed":false,"proposedBy":4242,"run":"turn-27","seq":65,"summary":"Add task: Buy a pony","ts":"2027-01-02T18:29:57.583Z"}');
INSERT INTO audit VALUES (66, '{"butler":"butler","event":"turn","exposed":false,"member":4242,"run":"turn-27","seq":66,"state":"done","steps":1,"summary":"Answered","ts":"2027-01-02T18:29:57.675Z"}');
INSERT INTO audit VALUES (67, '{"butler":"butler","card":27,"event":"denied","member":4242,"proposedBy":4242,"run":"turn-27","seq":67,"summary":"Add task: Buy a pony","ts":"2027-01-02T18:29:58.432Z"}');
INSERT INTO audit VALUES (68, '{"butler":"butler","card":28,"event":"proposed","exposed":false,"proposedBy":4242,"run":"turn-29","seq":68,"summary":"Add task: Fix the gate","ts":"2027-01-02T18:29:59.492Z"}');
INSERT INTO audit VALUES (69, '{"butler":"butler","event":"turn","exposed":false,"member":4242,"run":"turn-29","seq":69,"state":"done","steps":1,"summary":"Answered","ts":"2027-01-02T18:29:59.525Z"}');
INSERT INTO audit VALUES (70, '{"butler":"butler","event":"turn","exposed":false,"member":4242,"run":"turn-30","seq":70,"state":"done","steps":1,"summary":"Answered","ts":"2027-01-02T18:30:00.477Z"}');
DELETE FROM blocked_sites;
INSERT INTO blocked_sites VALUES ('spam.example');
DELETE FROM boards;
INSERT INTO boards VALUES ('task-page', '', 4, 9, 0);
INSERT INTO boards VALUES ('list-page', 'shopping', 4, 10, 0);
DELETE FROM brief_offers;
DELETE FROM briefs;
INSERT INTO briefs VALUES (1, '"morning"', '"07:15:00"', 4070930400);
DELETE FROM butlers;
INSERT INTO butlers VALUES (1, 'butler', 'test_butler_bot');
DELETE FROM calendars;
INSERT INTO calendars VALUES (1, '', '{"name": "Butler", "kind": "household", "writable": true}', NULL, NULL, NULL, 0);
DELETE FROM cards;
INSERT INTO cards VALUES (4, 4, 3, 'household', 'ran', 1799000965, '{"post":4,"turn":3,"proposer":4242,"referred_by":null,"for_owner":true,"kind":"household","state":"ran","expires":1799000965,"items":[{"tool":"remember","change":{"add":{"author":4242,"day":"2030-01-05","private":false,"text":{"kind":"household","text":"Cal is allergic to cashews"}}},"ticked":true,"undo":{"remove":{"before":{"author":4242,"day":"2030-01-05","private":false,"text":{"kind":"household","text":"Cal is allergic to cashews"}},"id":1}},"began_errand":false,"trouble":null}],"decided_by":null,"granted":[]}');
INSERT INTO cards VALUES (5, 4, 4, 'household', 'ran', 1799000965, '{"post":5,"turn":4,"proposer":4242,"referred_by":null,"for_owner":true,"kind":"household","state":"ran","expires":1799000965,"items":[{"tool":"remember","change":{"add":{"author":4242,"day":"2030-01-05","private":true,"text":{"kind":"household","text":"Ben''s present is a kayak"}}},"ticked":true,"undo":{"remove":{"before":{"author":4242,"day":"2030-01-05","private":true,"text":{"kind":"household","text":"Ben''s present is a kayak"}},"id":2}},"began_errand":false,"trouble":null}],"decided_by":null,"granted":[]}');
INSERT INTO cards VALUES (6, 4, 5, 'household', 'ran', 1799000965, '{"post":6,"turn":5,"proposer":4242,"referred_by":null,"for_owner":true,"kind":"household","state":"ran","expires":1799000965,"items":[{"tool":"calendar_add","change":{"act":{"add":{"message":"4f81855bb1bba232","start":"2030-01-08T15:00:00","title":"dentist","who":null}},"origin":{"chat":4,"guests":false,"occurrence":null,"zone":"Europe/Berlin"},"shown":{"kind":"household","pieces":[{"arguments":[["event",{"rich":{"kind":"household","pieces":[{"style":"name","text":"Dentist"},{"style":"own","text":", "},{"arguments":[["weekday",{"rich":{"kind":"household","pieces":[{"arguments":[],"style":"own","text":"weekday-2"}]}}],["day",{"number":8}],["month",{"rich":{"kind":"household","pieces":[{"arguments":[],"style":"own","text":"month-1"}]}}],["year",{"number":2030}]],"style":"own","text":"day"},{"style":"own","text":", "},{"style":"own","text":"15:00–16:00"}]}}]],"style":"own","text":"event-add"}]},"writes":[{"after":{"edition":"d5b559650f019567","first":1894057200,"ics":"BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:-//Butler//Butler//EN\r\nBEGIN:VTIMEZONE\r\nTZID:Europe/Berlin\r\nBEGIN:DAYLIGHT\r\nDTSTART:20290325T020000\r\nRRULE:FREQ=YEARLY;BYMONTH=3;BYDAY=-1SU\r\nTZOFFSETFROM:+0100\r\nTZOFFSETTO:+0200\r\nTZNAME:CEST\r\nEND:DAYLIGHT\r\nBEGIN:STANDARD\r\nDTSTART:20291028T030000\r\nRRULE:FREQ=YEARLY;BYMONTH=10;BYDAY=-1SU\r\nTZOFFSETFROM:+0200\r\nTZOFFSETTO:+0100\r\nTZNAME:CET\r\nEND:STANDARD\r\nEND:VTIMEZONE\r\nBEGIN:VEVENT\r\nUID:new\r\nCREATED:20300105T090000Z\r\nDTSTAMP:20300105T090000Z\r\nLAST-MODIFIED:20300105T090000Z\r\nSEQUENCE:0\r\nDTSTART;TZID=Europe/Berlin:20300108T150000\r\nDTEND;TZID=Europe/Berlin:20300108T160000\r\nSUMMARY:Dentist\r\nTRANSP:OPAQUE\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n","kind":"household","last":1894168800,"words":"dentist"},"before":null,"calendar":1,"uid":null}]},"ticked":true,"undo":{"act":{"add":{"message":"4f81855bb1bba232","start":"2030-01-08T15:00:00","title":"dentist","who":null}},"origin":{"chat":4,"guests":false,"occurrence":null,"zone":"Europe/Berlin"},"shown":{"kind":"household","pieces":[{"arguments":[["change",{"rich":{"kind":"household","pieces":[{"arguments":[["event",{"rich":{"kind":"household","pieces":[{"style":"name","text":"Dentist"},{"style":"own","text":", "},{"arguments":[["weekday",{"rich":{"kind":"household","pieces":[{"arguments":[],"style":"own","text":"weekday-2"}]}}],["day",{"number":8}],["month",{"rich":{"kind":"household","pieces":[{"arguments":[],"style":"own","text":"month-1"}]}}],["year",{"number":2030}]],"style":"own","text":"day"},{"style":"own","text":", "},{"style":"own","text":"15:00–16:00"}]}}]],"style":"own","text":"event-add"}]}}]],"style":"own","text":"event-undo"}]},"writes":[{"after":null,"before":{"edition":"0fc1615c0cf5df00","first":1894057200,"ics":"BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:-//Butler//Butler//EN\r\nBEGIN:VTIMEZONE\r\nTZID:Europe/Berlin\r\nBEGIN:DAYLIGHT\r\nDTSTART:20290325T020000\r\nRRULE:FREQ=YEARLY;BYMONTH=3;BYDAY=-1SU\r\nTZOFFSETFROM:+0100\r\nTZOFFSETTO:+0200\r\nTZNAME:CEST\r\nEND:DAYLIGHT\r\nBEGIN:STANDARD\r\nDTSTART:20291028T030000\r\nRRULE:FREQ=YEARLY;BYMONTH=10;BYDAY=-1SU\r\nTZOFFSETFROM:+0200\r\nTZOFFSETTO:+0100\r\nTZNAME:CET\r\nEND:STANDARD\r\nEND:VTIMEZONE\r\nBEGIN:VEVENT\r\nUID:954ccf6fdabf4b08016c7dbaaf9db052\r\nCREATED:20300105T090000Z\r\nDTSTAMP:20300105T090000Z\r\nLAST-MODIFIED:20300105T090000Z\r\nSEQUENCE:0\r\nDTSTART;TZID=Europe/Berlin:20300108T150000\r\nDTEND;TZID=Europe/Berlin:20300108T160000\r\nSUMMARY:Dentist\r\nTRANSP:OPAQUE\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n","kind":"household","last":1894168800,"words":"dentist"},"calendar":1,"uid":"954ccf6fdabf4b08016c7dbaaf9db052"}]},"began_errand":false,"trouble":null}],"decided_by":{"kind":"household","text":"Ann"},"granted":[]}');
INSERT INTO cards VALUES (7, 4, 7, 'household', 'ran', 1799000965, '{"post":7,"turn":7,"proposer":4242,"referred_by":null,"for_owner":true,"kind":"household","state":"ran","expires":1799000965,"items":[{"tool":"calendar_add","change":{"act":{"add":{"message":"af31f8f6daab42ff","start":"2030-01-10T17:00:00","title":"swimming","who":null}},"origin":{"chat":4,"guests":false,"occurrence":null,"zone":"Europe/Berlin"},"shown":{"kind":"household","pieces":[{"arguments":[["event",{"rich":{"kind":"household","pieces":[{"style":"name","text":"Swimming"},{"style":"own","text":", "},{"arguments":[["weekday",{"rich":{"kind":"household","pieces":[{"arguments":[],"style":"own","text":"weekday-4"}]}}],["day",{"number":10}],["month",{"rich":{"kind":"household","pieces":[{"arguments":[],"style":"own","text":"month-1"}]}}],["year",{"number":2030}]],"style":"own","text":"day"},{"style":"own","text":", "},{"style":"own","text":"17:00–18:00"}]}}]],"style":"own","text":"event-add"},{"style":"own","text":"\n"},{"arguments":[["rule",{"rich":{"kind":"household","pieces":[{"arguments":[["count",{"number":1}]],"style":"own","text":"repeat-weekly"},{"style":"own","text":" "},{"arguments":[["days",{"rich":{"kind":"household","pieces":[{"arguments":[],"style":"own","text":"weekday-4"}]}}]],"style":"own","text":"repeat-on"}]}}]],"style":"own","text":"event-repeats"}]},"writes":[{"after":{"edition":"305ea0e3bbd63a51","first":1894237200,"ics":"BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:-//Butler//Butler//EN\r\nBEGIN:VTIMEZONE\r\nTZID:Europe/Berlin\r\nBEGIN:DAYLIGHT\r\nDTSTART:20290325T020000\r\nRRULE:FREQ=YEARLY;BYMONTH=3;BYDAY=-1SU\r\nTZOFFSETFROM:+0100\r\nTZOFFSETTO:+0200\r\nTZNAME:CEST\r\nEND:DAYLIGHT\r\nBEGIN:STANDARD\r\nDTSTART:20291028T030000\r\nRRULE:FREQ=YEARLY;BYMONTH=10;BYDAY=-1SU\r\nTZOFFSETFROM:+0200\r\nTZOFFSETTO:+0100\r\nTZNAME:CET\r\nEND:STANDARD\r\nEND:VTIMEZONE\r\nBEGIN:VEVENT\r\nUID:new\r\nCREATED:20300105T090000Z\r\nDTSTAMP:20300105T090000Z\r\nLAST-MODIFIED:20300105T090000Z\r\nSEQUENCE:0\r\nRRULE:FREQ=WEEKLY;BYDAY=TH\r\nDTSTART;TZID=Europe/Berlin:20300110T170000\r\nDTEND;TZID=Europe/Berlin:20300110T180000\r\nSUMMARY:Swimming\r\nTRANSP:OPAQUE\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n","kind":"household","last":9223372036854775807,"words":"swimming"},"before":null,"calendar":1,"uid":null}]},"ticked":true,"undo":{"act":{"add":{"message":"af31f8f6daab42ff","start":"2030-01-10T17:00:00","title":"swimming","who":null}},"origin":{"chat":4,"guests":false,"occurrence":null,"zone":"Europe/Berlin"},"shown":{"kind":"household","pieces":[{"arguments":[["change",{"rich":{"kind":"household","pieces":[{"arguments":[["event",{"rich":{"kind":"household","pieces":[{"style":"name","text":"Swimming"},{"style":"own","text":", "},{"arguments":[["weekday",{"rich":{"kind":"household","pieces":[{"arguments":[],"style":"own","text":"weekday-4"}]}}],["day",{"number":10}],["month",{"rich":{"kind":"household","pieces":[{"arguments":[],"style":"own","text":"month-1"}]}}],["year",{"number":2030}]],"style":"own","text":"day"},{"style":"own","text":", "},{"style":"own","text":"17:00–18:00"}]}}]],"style":"own","text":"event-add"}]}}]],"style":"own","text":"event-undo"}]},"writes":[{"after":null,"before":{"edition":"40e9ce8893df2aa0","first":1894237200,"ics":"BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:-//Butler//Butler//EN\r\nBEGIN:VTIMEZONE\r\nTZID:Europe/Berlin\r\nBEGIN:DAYLIGHT\r\nDTSTART:20290325T020000\r\nRRULE:FREQ=YEARLY;BYMONTH=3;BYDAY=-1SU\r\nTZOFFSETFROM:+0100\r\nTZOFFSETTO:+0200\r\nTZNAME:CEST\r\nEND:DAYLIGHT\r\nBEGIN:STANDARD\r\nDTSTART:20291028T030000\r\nRRULE:FREQ=YEARLY;BYMONTH=10;BYDAY=-1SU\r\nTZOFFSETFROM:+0200\r\nTZOFFSETTO:+0100\r\nTZNAME:CET\r\nEND:STANDARD\r\nEND:VTIMEZONE\r\nBEGIN:VEVENT\r\nUID:1824fba6a9da153154e7d24a252f176d\r\nCREATED:20300105T090000Z\r\nDTSTAMP:20300105T090000Z\r\nLAST-MODIFIED:20300105T090000Z\r\nSEQUENCE:0\r\nRRULE:FREQ=WEEKLY;BYDAY=TH\r\nDTSTART;TZID=Europe/Berlin:20300110T170000\r\nDTEND;TZID=Europe/Berlin:20300110T180000\r\nSUMMARY:Swimming\r\nTRANSP:OPAQUE\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n","kind":"household","last":9223372036854775807,"words":"swimming"},"calendar":1,"uid":"1824fba6a9da153154e7d24a252f176d"}]},"began_errand":false,"trouble":null}],"decided_by":{"kind":"household","text":"Ann"},"granted":[]}');
INSERT INTO cards VALUES (8, 4, 9, 'household', 'ran', 1799000967, '{"post":8,"turn":9,"proposer":4242,"referred_by":null,"for_owner":true,"kind":"household","state":"ran","expires":1799000967,"items":[{"tool":"task_add","change":{"add":{"done":false,"due":"2030-01-07","repeat":{"from_done":false,"series":{"rule":"FREQ=WEEKLY;BYDAY=MO","start":"2030-01-07T09:00:00","zone":"Europe/Berlin"}},"rota":[{"member":4242,"name":{"kind":"household","text":"Ann"}},{"member":8,"name":{"kind":"household","text":"User8"}}],"rounds":0,"title":{"kind":"household","text":"Bins"}}},"ticked":true,"undo":{"remove":{"before":{"done":false,"due":"2030-01-07","repeat":{"from_done":false,"series":{"rule":"FREQ=WEEKLY;BYDAY=MO","start":"2030-01-07T09:00:00","zone":"Europe/Berlin"}},"rota":[{"member":4242,"name":{"kind":"household","text":"Ann"}},{"member":8,"name":{"kind":"household","text":"User8"}}],"rounds":0,"title":{"kind":"household","text":"Bins"}},"id":1}},"began_errand":false,"trouble":null}],"decided_by":{"kind":"household","text":"Ann"},"granted":[]}');
INSERT INTO cards VALUES (11, 4, 11, 'household', 'ran', 1799000973, '{"post":11,"turn":11,"proposer":4242,"referred_by":null,"for_owner":true,"kind":"household","state":"ran","expires":1799000973,"items":[{"tool":"list_add","change":{"add":{"list":{"kind":"household","text":"Shopping"},"text":{"kind":"household","text":"tea"},"ticked":false}},"ticked":true,"undo":{"remove":{"before":{"list":{"kind":"household","text":"Shopping"},"text":{"kind":"household","text":"tea"},"ticked":false},"id":4}},"began_errand":false,"trouble":null}],"decided_by":{"kind":"household","text":"Ann"},"granted":["list-add"]}');
INSERT INTO cards VALUES (12, 4, 13, 'household', 'ran', 1799000976, '{"post":12,"turn":13,"proposer":4242,"referred_by":null,"for_owner":true,"kind":"household","state":"ran","expires":1799000976,"items":[{"tool":"remind","change":{"set":{"nag":false,"origin":4,"setter":4242,"text":{"kind":"household","text":"Renew passports"},"timing":{"next":"2099-01-01T10:00:00+01:00[Europe/Berlin]","series":null},"to":4242,"whom":null}},"ticked":true,"undo":{"cancel":{"before":{"nag":false,"origin":4,"setter":4242,"text":{"kind":"household","text":"Renew passports"},"timing":{"next":"2099-01-01T10:00:00+01:00[Europe/Berlin]","series":null},"to":4242,"whom":null},"id":1}},"began_errand":false,"trouble":null}],"decided_by":null,"granted":[]}');
INSERT INTO cards VALUES (13, 4, 14, 'household', 'ran', 1799000977, '{"post":13,"turn":14,"proposer":4242,"referred_by":null,"for_owner":true,"kind":"household","state":"ran","expires":1799000977,"items":[{"tool":"remind","change":{"set":{"nag":false,"origin":4,"setter":4242,"text":{"kind":"household","text":"Water the plants"},"timing":{"next":"2030-01-06T09:00:00+01:00[Europe/Berlin]","series":{"rule":"FREQ=WEEKLY;BYDAY=SU","start":"2030-01-06T09:00:00","zone":"Europe/Berlin"}},"to":4242,"whom":null}},"ticked":true,"undo":{"cancel":{"before":{"nag":false,"origin":4,"setter":4242,"text":{"kind":"household","text":"Water the plants"},"timing":{"next":"2030-01-06T09:00:00+01:00[Europe/Berlin]","series":{"rule":"FREQ=WEEKLY;BYDAY=SU","start":"2030-01-06T09:00:00","zone":"Europe/Berlin"}},"to":4242,"whom":null},"id":2}},"began_errand":false,"trouble":null}],"decided_by":null,"granted":[]}');
INSERT INTO cards VALUES (14, 4, 15, 'household', 'ran', 1799000978, '{"post":14,"turn":15,"proposer":4242,"referred_by":null,"for_owner":true,"kind":"household","state":"ran","expires":1799000978,"items":[{"tool":"job_add","change":{"chat":4,"owner":4242,"question":null,"task":{"kind":"household","text":"Plan the week"},"timing":{"next":"2030-01-11T17:00:00+01:00[Europe/Berlin]","series":{"rule":"FREQ=WEEKLY;BYDAY=FR","start":"2030-01-11T17:00:00","zone":"Europe/Berlin"}}},"ticked":true,"undo":null,"began_errand":false,"trouble":null}],"decided_by":{"kind":"household","text":"Ann"},"granted":[]}');
INSERT INTO cards VALUES (15, 4, 17, 'household', 'ran', 1799000980, '{"post":15,"turn":17,"proposer":4242,"referred_by":null,"for_owner":true,"kind":"household","state":"ran","expires":1799000980,"items":[{"tool":"sheet_append","change":{"chat":4,"home":"here","sheet":{"kind":"household","text":"Expenses"},"step":{"create":{"columns":[{"kind":"household","text":"cost"},{"kind":"household","text":"what"}]}}},"ticked":true,"undo":{"chat":4,"home":"here","sheet":{"kind":"household","text":"Expenses"},"step":{"drop_columns":{"names":[{"kind":"household","text":"cost"},{"kind":"household","text":"what"}]}}},"began_errand":false,"trouble":null},{"tool":"sheet_append","change":{"chat":4,"home":"here","sheet":{"kind":"household","text":"Expenses"},"step":{"row":{"after":{"cells":[[{"kind":"household","text":"cost"},"42.50"],[{"kind":"household","text":"what"},"petrol"]],"kind":"household"},"before":null,"number":-1}}},"ticked":true,"undo":{"chat":4,"home":"here","sheet":{"kind":"household","text":"Expenses"},"step":{"row":{"after":null,"before":{"cells":[[{"kind":"household","text":"cost"},"42.50"],[{"kind":"household","text":"what"},"petrol"]],"kind":"household"},"number":1}}},"began_errand":false,"trouble":null},{"tool":"sheet_append","change":{"chat":4,"home":"here","sheet":{"kind":"household","text":"Expenses"},"step":{"row":{"after":{"cells":[[{"kind":"household","text":"cost"},"3"],[{"kind":"household","text":"what"},"=1+1"]],"kind":"household"},"before":null,"number":-2}}},"ticked":true,"undo":{"chat":4,"home":"here","sheet":{"kind":"household","text":"Expenses"},"step":{"row":{"after":null,"before":{"cells":[[{"kind":"household","text":"cost"},"3"],[{"kind":"household","text":"what"},"=1+1"]],"kind":"household"},"number":2}}},"began_errand":false,"trouble":null}],"decided_by":{"kind":"household","text":"Ann"},"granted":[]}');
INSERT INTO cards VALUES (16, 4, 19, 'household', 'ran', 1799000982, '{"post":16,"turn":19,"proposer":4242,"referred_by":null,"for_owner":true,"kind":"household","state":"ran","expires":1799000982,"items":[{"tool":"file_write","change":{"put":{"content":{"text":{"kind":"household","text":"205/55 R16"}},"displaces":null,"path":{"kind":"household","text":"car/tyres.txt"}}},"ticked":true,"undo":{"restore":[{"from":"car/tyres.txt","stamp":"10 1798914583 428744371","to":".bin/0e248cd7/car/tyres.txt"}]},"began_errand":false,"trouble":null}],"decided_by":{"kind":"household","text":"Ann"},"granted":[]}');
INSERT INTO cards VALUES (17, 4, 21, 'household', 'ran', 1799000984, '{"post":17,"turn":21,"proposer":4242,"referred_by":null,"for_owner":true,"kind":"household","state":"ran","expires":1799000984,"items":[{"tool":"file_write","change":{"put":{"content":{"text":{"kind":"household","text":"5W-30"}},"displaces":null,"path":{"kind":"household","text":"car/oil.txt"}}},"ticked":true,"undo":{"restore":[{"from":"car/oil.txt","stamp":"5 1798914585 436744432","to":".bin/965ef867/car/oil.txt"}]},"began_errand":false,"trouble":null}],"decided_by":{"kind":"household","text":"Ann"},"granted":[]}');
INSERT INTO cards VALUES (23, 4, 23, 'outside', 'ran', 1799000993, '{"post":23,"turn":23,"proposer":4242,"referred_by":null,"for_owner":true,"kind":"outside","state":"ran","expires":1799000993,"items":[{"tool":"calendar_add","change":{"act":{"add":{"message":"7d9f828e8f76d7a6","start":"2030-01-11T00:00:00","title":"school trip","who":null}},"origin":{"chat":4,"guests":false,"occurrence":null,"zone":"Europe/Berlin"},"shown":{"kind":"outside","pieces":[{"arguments":[["event",{"rich":{"kind":"outside","pieces":[{"style":"name","text":"School trip"},{"style":"own","text":", "},{"arguments":[["weekday",{"rich":{"kind":"household","pieces":[{"arguments":[],"style":"own","text":"weekday-5"}]}}],["day",{"number":11}],["month",{"rich":{"kind":"household","pieces":[{"arguments":[],"style":"own","text":"month-1"}]}}],["year",{"number":2030}]],"style":"own","text":"day"},{"style":"own","text":", "},{"arguments":[],"style":"own","text":"event-all-day"}]}}]],"style":"own","text":"event-add"}]},"writes":[{"after":{"edition":"0013a288d1224093","first":1894266000,"ics":"BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:-//Butler//Butler//EN\r\nBEGIN:VEVENT\r\nUID:new\r\nCREATED:20300105T090000Z\r\nDTSTAMP:20300105T090000Z\r\nLAST-MODIFIED:20300105T090000Z\r\nSEQUENCE:0\r\nDTSTART;VALUE=DATE:20300111\r\nDTEND;VALUE=DATE:20300112\r\nSUMMARY:School trip\r\nTRANSP:OPAQUE\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n","kind":"outside","last":1894460400,"words":"school trip"},"before":null,"calendar":1,"uid":null}]},"ticked":true,"undo":{"act":{"add":{"message":"7d9f828e8f76d7a6","start":"2030-01-11T00:00:00","title":"school trip","who":null}},"origin":{"chat":4,"guests":false,"occurrence":null,"zone":"Europe/Berlin"},"shown":{"kind":"outside","pieces":[{"arguments":[["change",{"rich":{"kind":"outside","pieces":[{"arguments":[["event",{"rich":{"kind":"outside","pieces":[{"style":"name","text":"School trip"},{"style":"own","text":", "},{"arguments":[["weekday",{"rich":{"kind":"household","pieces":[{"arguments":[],"style":"own","text":"weekday-5"}]}}],["day",{"number":11}],["month",{"rich":{"kind":"household","pieces":[{"arguments":[],"style":"own","text":"month-1"}]}}],["year",{"number":2030}]],"style":"own","text":"day"},{"style":"own","text":", "},{"arguments":[],"style":"own","text":"event-all-day"}]}}]],"style":"own","text":"event-add"}]}}]],"style":"own","text":"event-undo"}]},"writes":[{"after":null,"before":{"edition":"8c520c33d3f074de","first":1894266000,"ics":"BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:-//Butler//Butler//EN\r\nBEGIN:VEVENT\r\nUID:a522684f1c82e456db8fbdcc9cebf06a\r\nCREATED:20300105T090000Z\r\nDTSTAMP:20300105T090000Z\r\nLAST-MODIFIED:20300105T090000Z\r\nSEQUENCE:0\r\nDTSTART;VALUE=DATE:20300111\r\nDTEND;VALUE=DATE:20300112\r\nSUMMARY:School trip\r\nTRANSP:OPAQUE\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n","kind":"outside","last":1894460400,"words":"school trip"},"calendar":1,"uid":"a522684f1c82e456db8fbdcc9cebf06a"}]},"began_errand":false,"trouble":null}],"decided_by":{"kind":"household","text":"Ann"},"granted":[]}');
INSERT INTO cards VALUES (27, 4, 27, 'household', 'denied', 1799000997, '{"post":27,"turn":27,"proposer":4242,"referred_by":null,"for_owner":true,"kind":"household","state":"denied","expires":1799000997,"items":[{"tool":"task_add","change":{"add":{"done":false,"due":null,"repeat":null,"rota":[],"rounds":0,"title":{"kind":"household","text":"Buy a pony"}}},"ticked":true,"undo":null,"began_errand":false,"trouble":null}],"decided_by":{"kind":"household","text":"Ann"},"granted":[]}');
INSERT INTO cards VALUES (28, 4, 29, 'household', 'pending', 1, '{"post":28,"turn":29,"proposer":4242,"referred_by":null,"for_owner":true,"kind":"household","state":"pending","expires":1,"items":[{"tool":"task_add","change":{"add":{"done":false,"due":null,"repeat":null,"rota":[],"rounds":0,"title":{"kind":"household","text":"Fix the gate"}}},"ticked":true,"undo":null,"began_errand":false,"trouble":null}],"decided_by":null,"granted":[]}');
DELETE FROM chat_models;
INSERT INTO chat_models VALUES (3, 'openai:second');
DELETE FROM chats;
INSERT INTO chats VALUES (1, 1, -500, 0);
INSERT INTO chats VALUES (2, 1, -500, 11);
INSERT INTO chats VALUES (3, 1, 8, 0);
INSERT INTO chats VALUES (4, 1, 4242, 0);
INSERT INTO chats VALUES (5, 1, 7, 0);
DELETE FROM deeds;
INSERT INTO deeds VALUES (1, 1, '{"title":{"kind":"household","text":"Bins"},"due":"2030-01-07","done":false,"rota":[{"name":{"kind":"household","text":"Ann"},"member":4242},{"name":{"kind":"household","text":"User8"},"member":8}],"repeat":{"series":{"rule":"FREQ=WEEKLY;BYDAY=MO","start":"2030-01-07T09:00:00","zone":"Europe/Berlin"},"from_done":false},"rounds":0}', 4242, 1798914570);
DELETE FROM entries;
INSERT INTO entries VALUES (1, 1, 'household', '{"note":"It is Saturday 5 January 2030, 10:00, and User7 is writing."}', NULL);
INSERT INTO entries VALUES (2, 1, 'member', '{"words":{"kind":"member","text":"what is for dinner"}}', 3);
INSERT INTO entries VALUES (3, 1, 'household', '{"step":{"text":"Lentil soup.","calls":[]}}', NULL);
INSERT INTO entries VALUES (4, 2, 'household', '{"note":"It is Saturday 5 January 2030, 10:00, and User8 is writing."}', NULL);
INSERT INTO entries VALUES (5, 2, 'member', '{"words":{"kind":"member","text":"How far is the moon?"}}', 5);
INSERT INTO entries VALUES (6, 2, 'household', '{"step":{"text":"About 384,000 km.","calls":[]}}', NULL);
INSERT INTO entries VALUES (7, 3, 'household', '{"note":"It is Saturday 5 January 2030, 10:00, and Ann is writing."}', NULL);
INSERT INTO entries VALUES (8, 3, 'member', '{"words":{"kind":"member","text":"Cal is allergic to cashews"}}', 7);
INSERT INTO entries VALUES (9, 3, 'household', '{"step":{"text":"","calls":[{"id":"call_1","tool":"remember","arguments":{"fact":"Cal is allergic to cashews","shared":true}}]}}', NULL);
INSERT INTO entries VALUES (10, 3, 'household', '{"result":{"call":"call_1","tool":"remember","block":{"text":{"kind":"household","text":"Done, and the member sees a receipt:\nRemember, for the household: Cal is allergic to cashews"},"fence":""},"shown":true}}', NULL);
INSERT INTO entries VALUES (11, 4, 'household', '{"note":"It is Saturday 5 January 2030, 10:00, and Ann is writing."}', NULL);
INSERT INTO entries VALUES (12, 4, 'member', '{"words":{"kind":"member","text":"Ben''s present is a kayak"}}', 9);
INSERT INTO entries VALUES (13, 4, 'household', '{"step":{"text":"","calls":[{"id":"call_1","tool":"remember","arguments":{"fact":"Ben''s present is a kayak"}}]}}', NULL);
INSERT INTO entries VALUES (14, 4, 'household', '{"result":{"call":"call_1","tool":"remember","block":{"text":{"kind":"household","text":"Done, and the member sees a receipt:\nRemember, for you only: Ben''s present is a kayak"},"fence":""},"shown":true}}', NULL);
INSERT INTO entries VALUES (15, 5, 'household', '{"note":"It is Saturday 5 January 2030, 10:00, and Ann is writing."}', NULL);
INSERT INTO entries VALUES (16, 5, 'member', '{"words":{"kind":"member","text":"Dentist Tuesday at 3"}}', 11);
INSERT INTO entries VALUES (17, 5, 'household', '{"step":{"text":"","calls":[{"id":"call_1","tool":"calendar_add","arguments":{"start":"tuesday at 3","title":"Dentist"}}]}}', NULL);
INSERT INTO entries VALUES (18, 5, 'household', '{"result":{"call":"call_1","tool":"calendar_add","block":{"text":{"kind":"household","text":"Not done yet. It is pending on a card, for the member to approve with a tap:\nAdd event: Dentist, Tuesday 8 January 2030, 15:00–16:00"},"fence":""},"shown":true}}', NULL);
INSERT INTO entries VALUES (19, 6, 'household', '{"data":{"label":"A card was approved by Ann","block":{"text":{"kind":"household","text":"Add event: Dentist, Tuesday 8 January 2030, 15:00–16:00"},"fence":""}}}', NULL);
INSERT INTO entries VALUES (20, 7, 'household', '{"note":"It is Saturday 5 January 2030, 10:00, and Ann is writing."}', NULL);
INSERT INTO entries VALUES (21, 7, 'member', '{"words":{"kind":"member","text":"Swimming on Thursdays"}}', 14);
INSERT INTO entries VALUES (22, 7, 'household', '{"step":{"text":"","calls":[{"id":"call_1","tool":"calendar_add","arguments":{"repeat":"every thursday","start":"thursday 17:00","title":"Swimming"}}]}}', NULL);
INSERT INTO entries VALUES (23, 7, 'household', '{"result":{"call":"call_1","tool":"calendar_add","block":{"text":{"kind":"household","text":"Not done yet. It is pending on a card, for the member to approve with a tap:\nAdd event: Swimming, Thursday 10 January 2030, 17:00–18:00\nRepeats every week on Thursday"},"fence":""},"shown":true}}', NULL);
INSERT INTO entries VALUES (24, 8, 'household', '{"data":{"label":"A card was approved by Ann","block":{"text":{"kind":"household","text":"Add event: Swimming, Thursday 10 January 2030, 17:00–18:00\nRepeats every week on Thursday"},"fence":""}}}', NULL);
INSERT INTO entries VALUES (25, 9, 'household', '{"note":"It is Saturday 5 January 2030, 10:00, and Ann is writing."}', NULL);
INSERT INTO entries VALUES (26, 9, 'member', '{"words":{"kind":"member","text":"We take turns with the bins"}}', 17);
INSERT INTO entries VALUES (27, 9, 'household', '{"step":{"text":"","calls":[{"id":"call_1","tool":"task_add","arguments":{"repeat":"every monday","title":"Bins","who":["me","user8"]}}]}}', NULL);
INSERT INTO entries VALUES (28, 9, 'household', '{"result":{"call":"call_1","tool":"task_add","block":{"text":{"kind":"household","text":"Not done yet. It is pending on a card, for the member to approve with a tap:\nAdd task: Bins, due Monday 7 January 2030 · every week on Monday · Ann, then User8"},"fence":""},"shown":true}}', NULL);
INSERT INTO entries VALUES (29, 10, 'household', '{"data":{"label":"A card was approved by Ann","block":{"text":{"kind":"household","text":"Add task: Bins, due Monday 7 January 2030 · every week on Monday · Ann, then User8"},"fence":""}}}', NULL);
INSERT INTO entries VALUES (30, 11, 'household', '{"note":"It is Saturday 5 January 2030, 10:00, and Ann is writing."}', NULL);
INSERT INTO entries VALUES (31, 11, 'member', '{"words":{"kind":"member","text":"And tea"}}', 26);
INSERT INTO entries VALUES (32, 11, 'household', '{"step":{"text":"","calls":[{"id":"call_1","tool":"list_add","arguments":{"items":["tea"],"list":"shopping"}}]}}', NULL);
INSERT INTO entries VALUES (33, 11, 'household', '{"result":{"call":"call_1","tool":"list_add","block":{"text":{"kind":"household","text":"Not done yet. It is pending on a card, for the member to approve with a tap:\nAdd to Shopping: tea"},"fence":""},"shown":true}}', NULL);
INSERT INTO entries VALUES (34, 12, 'household', '{"data":{"label":"A card was approved by Ann","block":{"text":{"kind":"household","text":"Add to Shopping: tea"},"fence":""}}}', NULL);
INSERT INTO entries VALUES (35, 13, 'household', '{"note":"It is Saturday 5 January 2030, 10:00, and Ann is writing."}', NULL);
INSERT INTO entries VALUES (36, 13, 'member', '{"words":{"kind":"member","text":"Remind me of the passports"}}', 29);
INSERT INTO entries VALUES (37, 13, 'household', '{"step":{"text":"","calls":[{"id":"call_1","tool":"remind","arguments":{"text":"Renew passports","when":"2099-01-01T10:00"}}]}}', NULL);
INSERT INTO entries VALUES (38, 13, 'household', '{"result":{"call":"call_1","tool":"remind","block":{"text":{"kind":"household","text":"Done, and the member sees a receipt:\nReminder: Renew passports · Thursday 1 January 2099, 10:00"},"fence":""},"shown":true}}', NULL);
INSERT INTO entries VALUES (39, 14, 'household', '{"note":"It is Saturday 5 January 2030, 10:00, and Ann is writing."}', NULL);
INSERT INTO entries VALUES (40, 14, 'member', '{"words":{"kind":"member","text":"And of the plants"}}', 31);
INSERT INTO entries VALUES (41, 14, 'household', '{"step":{"text":"","calls":[{"id":"call_1","tool":"remind","arguments":{"text":"Water the plants","when":"every sunday 9am"}}]}}', NULL);
INSERT INTO entries VALUES (42, 14, 'household', '{"result":{"call":"call_1","tool":"remind","block":{"text":{"kind":"household","text":"Done, and the member sees a receipt:\nReminder: Water the plants · Sunday 6 January 2030, 09:00, then every week on Sunday"},"fence":""},"shown":true}}', NULL);
INSERT INTO entries VALUES (43, 15, 'household', '{"note":"It is Saturday 5 January 2030, 10:00, and Ann is writing."}', NULL);
INSERT INTO entries VALUES (44, 15, 'member', '{"words":{"kind":"member","text":"Plan each week"}}', 33);
INSERT INTO entries VALUES (45, 15, 'household', '{"step":{"text":"","calls":[{"id":"call_1","tool":"job_add","arguments":{"task":"Plan the week","when":"every friday 5pm"}}]}}', NULL);
INSERT INTO entries VALUES (46, 15, 'household', '{"result":{"call":"call_1","tool":"job_add","block":{"text":{"kind":"household","text":"Not done yet. It is pending on a card, for the member to approve with a tap:\nStanding job: Plan the week\nFriday 11 January 2030, 17:00, then every week on Friday\nIt can change nothing without a card. /jobs stops it."},"fence":""},"shown":true}}', NULL);
INSERT INTO entries VALUES (47, 16, 'household', '{"data":{"label":"A card was approved by Ann","block":{"text":{"kind":"household","text":"Standing job: Plan the week\nFriday 11 January 2030, 17:00, then every week on Friday\nIt can change nothing without a card. /jobs stops it."},"fence":""}}}', NULL);
INSERT INTO entries VALUES (48, 17, 'household', '{"note":"It is Saturday 5 January 2030, 10:00, and Ann is writing."}', NULL);
INSERT INTO entries VALUES (49, 17, 'member', '{"words":{"kind":"member","text":"Note these costs"}}', 36);
INSERT INTO entries VALUES (50, 17, 'household', '{"step":{"text":"","calls":[{"id":"call_1","tool":"sheet_append","arguments":{"rows":[{"cost":"42.50","what":"petrol"},{"cost":"3","what":"=1+1"}],"sheet":"Expenses"}}]}}', NULL);
INSERT INTO entries VALUES (51, 17, 'household', '{"result":{"call":"call_1","tool":"sheet_append","block":{"text":{"kind":"household","text":"Not done yet. It is pending on a card, for the member to approve with a tap:\nCreate the sheet Expenses, with the columns cost, what\nAdd to Expenses: cost: 42.50 · what: petrol\nAdd to Expenses: cost: 3 · what: =1+1"},"fence":""},"shown":true}}', NULL);
INSERT INTO entries VALUES (52, 18, 'household', '{"data":{"label":"A card was approved by Ann","block":{"text":{"kind":"household","text":"Create the sheet Expenses, with the columns cost, what\nAdd to Expenses: cost: 42.50 · what: petrol\nAdd to Expenses: cost: 3 · what: =1+1"},"fence":""}}}', NULL);
INSERT INTO entries VALUES (53, 19, 'household', '{"note":"It is Saturday 5 January 2030, 10:00, and Ann is writing."}', NULL);
INSERT INTO entries VALUES (54, 19, 'member', '{"words":{"kind":"member","text":"Write down the tyres"}}', 39);
INSERT INTO entries VALUES (55, 19, 'household', '{"step":{"text":"","calls":[{"id":"call_1","tool":"file_write","arguments":{"path":"car/tyres.txt","text":"205/55 R16"}}]}}', NULL);
INSERT INTO entries VALUES (56, 19, 'household', '{"result":{"call":"call_1","tool":"file_write","block":{"text":{"kind":"household","text":"Not done yet. It is pending on a card, for the member to approve with a tap:\nWrite the household file car/tyres.txt:\n205/55 R16"},"fence":""},"shown":true}}', NULL);
INSERT INTO entries VALUES (57, 20, 'household', '{"data":{"label":"A card was approved by Ann","block":{"text":{"kind":"household","text":"Write the household file car/tyres.txt:\n205/55 R16"},"fence":""}}}', NULL);
INSERT INTO entries VALUES (58, 21, 'household', '{"note":"It is Saturday 5 January 2030, 10:00, and Ann is writing."}', NULL);
INSERT INTO entries VALUES (59, 21, 'member', '{"words":{"kind":"member","text":"And the oil"}}', 42);
INSERT INTO entries VALUES (60, 21, 'household', '{"step":{"text":"","calls":[{"id":"call_1","tool":"file_write","arguments":{"path":"car/oil.txt","text":"5W-30"}}]}}', NULL);
INSERT INTO entries VALUES (61, 21, 'household', '{"result":{"call":"call_1","tool":"file_write","block":{"text":{"kind":"household","text":"Not done yet. It is pending on a card, for the member to approve with a tap:\nWrite the household file car/oil.txt:\n5W-30"},"fence":""},"shown":true}}', NULL);
INSERT INTO entries VALUES (62, 22, 'household', '{"data":{"label":"A card was approved by Ann","block":{"text":{"kind":"household","text":"Write the household file car/oil.txt:\n5W-30"},"fence":""}}}', NULL);
INSERT INTO entries VALUES (63, 23, 'household', '{"note":"It is Saturday 5 January 2030, 10:00, and Ann is writing."}', NULL);
INSERT INTO entries VALUES (64, 23, 'outside', '{"data":{"label":"A forwarded message","block":{"text":{"kind":"outside","text":"From The school:\nThe trip to the quarry is on Friday."},"fence":"e8e2df72ca55d501"}}}', 54);
INSERT INTO entries VALUES (65, 23, 'outside', '{"step":{"text":"","calls":[{"id":"call_1","tool":"calendar_add","arguments":{"start":"friday","title":"School trip"}}]}}', NULL);
INSERT INTO entries VALUES (66, 23, 'outside', '{"result":{"call":"call_1","tool":"calendar_add","block":{"text":{"kind":"outside","text":"Not done yet. It is pending on a card, for the member to approve with a tap:\nAdd event: School trip, Friday 11 January 2030, all day"},"fence":"3f7ee58d9027b4a4"},"shown":true}}', NULL);
INSERT INTO entries VALUES (67, 24, 'outside', '{"data":{"label":"A card was approved by Ann","block":{"text":{"kind":"outside","text":"Add event: School trip, Friday 11 January 2030, all day"},"fence":"c50a30f6897533a6"}}}', NULL);
INSERT INTO entries VALUES (68, 25, 'household', '{"note":"It is Saturday 5 January 2030, 10:00, and Ann is writing."}', NULL);
INSERT INTO entries VALUES (69, 25, 'household', '{"note":"The message holds a file."}', NULL);
INSERT INTO entries VALUES (70, 25, 'outside', '{"data":{"label":"An uploaded file","block":{"text":{"kind":"outside","text":"letter.txt\n\nSwimming kit is needed from March."},"fence":"5b03f8556276bf43"}}}', 57);
INSERT INTO entries VALUES (71, 25, 'outside', '{"step":{"text":"It asks for swimming kit.","calls":[]}}', NULL);
INSERT INTO entries VALUES (72, 26, 'household', '{"note":"It is Saturday 5 January 2030, 10:00, and Ann is writing."}', NULL);
INSERT INTO entries VALUES (73, 26, 'member', '{"words":{"kind":"member","text":"When does the pool open?"}}', 59);
INSERT INTO entries VALUES (74, 26, 'household', '{"step":{"text":"","calls":[{"id":"call_1","tool":"research","arguments":{"question":"pool hours"}}]}}', NULL);
INSERT INTO entries VALUES (75, 26, 'outside', '{"result":{"call":"call_1","tool":"research","block":{"text":{"kind":"outside","text":"[1] The pool (127.0.0.1)\nThe pool\nThe pool opens at nine on Sundays.\n\nToday: Saturday 5 January 2030\nQuestion: pool hours [1]\n\nSources, which the member gets as links under your answer:\n[1] The pool, 127.0.0.1"},"fence":"5e58ed3258b2e46a"},"shown":false}}', NULL);
INSERT INTO entries VALUES (76, 26, 'outside', '{"footer":{"kind":"outside","pieces":[{"style":"heading","text":"research-sources","arguments":[]},{"style":"own","text":"\n"},{"style":"own","text":"[1] "},{"style":{"link":"http://127.0.0.1:35719/pool"},"text":"127.0.0.1"},{"style":"own","text":" "},{"style":"data","text":"The pool"}]}}', NULL);
INSERT INTO entries VALUES (77, 26, 'outside', '{"step":{"text":"At nine.","calls":[]}}', NULL);
INSERT INTO entries VALUES (78, 27, 'household', '{"note":"It is Saturday 5 January 2030, 10:00, and Ann is writing."}', NULL);
INSERT INTO entries VALUES (79, 27, 'member', '{"words":{"kind":"member","text":"Buy a pony"}}', 62);
INSERT INTO entries VALUES (80, 27, 'household', '{"step":{"text":"","calls":[{"id":"call_1","tool":"task_add","arguments":{"title":"Buy a pony"}}]}}', NULL);
INSERT INTO entries VALUES (81, 27, 'household', '{"result":{"call":"call_1","tool":"task_add","block":{"text":{"kind":"household","text":"Not done yet. It is pending on a card, for the member to approve with a tap:\nAdd task: Buy a pony"},"fence":""},"shown":true}}', NULL);
INSERT INTO entries VALUES (82, 28, 'household', '{"data":{"label":"A card was denied by Ann","block":{"text":{"kind":"household","text":"Add task: Buy a pony"},"fence":""}}}', NULL);
INSERT INTO entries VALUES (83, 29, 'household', '{"note":"It is Saturday 5 January 2030, 10:00, and Ann is writing."}', NULL);
INSERT INTO entries VALUES (84, 29, 'member', '{"words":{"kind":"member","text":"The gate needs fixing"}}', 65);
INSERT INTO entries VALUES (85, 29, 'household', '{"step":{"text":"","calls":[{"id":"call_1","tool":"task_add","arguments":{"title":"Fix the gate"}}]}}', NULL);
INSERT INTO entries VALUES (86, 29, 'household', '{"result":{"call":"call_1","tool":"task_add","block":{"text":{"kind":"household","text":"Not done yet. It is pending on a card, for the member to approve with a tap:\nAdd task: Fix the gate"},"fence":""},"shown":true}}', NULL);
INSERT INTO entries VALUES (87, 30, 'household', '{"note":"It is Saturday 5 January 2030, 10:00, and Ann is writing."}', NULL);
INSERT INTO entries VALUES (88, 30, 'member', '{"words":{"kind":"member","text":"When does the shop shut?"}}', 67);
INSERT INTO entries VALUES (89, 30, 'household', '{"step":{"text":"The shop shuts at six.","calls":[]}}', NULL);
INSERT INTO entries VALUES (90, 31, 'household', '{"note":"It is Saturday 5 January 2030, 10:00, and User7 is writing."}', NULL);
INSERT INTO entries VALUES (91, 31, 'member', '{"words":{"kind":"member","text":"Is it going to rain?"}}', 68);
DELETE FROM entry_words_config;
INSERT INTO entry_words_config VALUES ('version', 4);
DELETE FROM entry_words_data;
INSERT INTO entry_words_data VALUES (1, X'16165A');
INSERT INTO entry_words_data VALUES (10, X'00000000FF000001020716000711010101100000100101011111000001020101121200000103010113130000010401011414000001050101151500000106010116160000010000');
INSERT INTO entry_words_data VALUES (137438953473, X'00000043063063686174344902020103646F65490601010301046F70656E49060101060104706F6F6C49060101050103746865490601010401047768656E4906010102040A0A0B0B0A');
INSERT INTO entry_words_data VALUES (274877906945, X'0000002B0230614F0601010301036275694F06010102010563686174344F02020104706F6E694F0601010404080A0A');
INSERT INTO entry_words_data VALUES (412316860417, X'000000380630636861743454020201036669785406010105010467617465540601010301046E656564540601010401037468655406010102040A0A0B0B');
INSERT INTO entry_words_data VALUES (549755813889, X'00000041063063686174345802020103646F655806010103010473686F7058060101050302757458060101060103746865580601010401047768656E5806010102040A0A0B090A');
INSERT INTO entry_words_data VALUES (687194767361, X'0000003E03306174590601010501056368617434590202010473686F7059060101030302757459060101040202697859060101060103746865590601010204090A0B0909');
INSERT INTO entry_words_data VALUES (824633720833, X'0000003C063063686174355B02020102676F5B06010104010269735B060101020201745B0601010301047261696E5B060101060102746F5B06010105040A0909080B');
INSERT INTO entry_words_data VALUES (2336462209025, X'000002850430303030060601010401013310060101050202383406060101030101610C060101060204626F7574060601010202056C6C657267080601010402026E641F06010102090601010213060101020201741006010104010362656E0C060101020202696E1A06010107010363616C0806010102030473686577080601010602046861743202020201020205013305020201020205013408020204020204020205020205020205020205020204020204020205020205020205020202036F73743106010104010764656E7469737410060101020205696E6E6572020601010502036F776E36060101030104656163682C060101030103666172050601010302026F7202060101040103686F77050601010201026973020601010303060101040306010103040601010501056B6179616B0C0601010702016D060601010501066C656E74696C030601010201026D65240601010302036F6F6E050601010601046E6F7465310601010201026F66240601010404060101030202696C3B0601010402016E1506010103010870617373706F7274240601010602036C616E2C0601010205017428060101050206726573656E740C06010104010672656D696E6424060101020101730C0601010302036F75700306010103020377696D1506010102010474616B651A06010103020265611F0601010302026865050601010515060101060A0601010504060101040E0601010405060101030402736531060101030306757273646169150601010402016F0806010105020675657364616910060101030302726E1A0601010402037972653606010105010277651A060101020302656B2C060101040203686174020601010202036974681A060101050204726974653606010102040A0809080B0C13080A090A0B0C09270A0E0C0A0B0A090A180C080D090A0B0E09080F0A080D0D080A0A0B0922090D080D090A09090A0A');
DELETE FROM entry_words_docsize;
INSERT INTO entry_words_docsize VALUES (2, X'0104', 1);
INSERT INTO entry_words_docsize VALUES (3, X'0102', 2);
INSERT INTO entry_words_docsize VALUES (5, X'0105', 3);
INSERT INTO entry_words_docsize VALUES (6, X'0104', 4);
INSERT INTO entry_words_docsize VALUES (8, X'0105', 5);
INSERT INTO entry_words_docsize VALUES (12, X'0106', 6);
INSERT INTO entry_words_docsize VALUES (16, X'0104', 7);
INSERT INTO entry_words_docsize VALUES (21, X'0103', 8);
INSERT INTO entry_words_docsize VALUES (26, X'0106', 9);
INSERT INTO entry_words_docsize VALUES (31, X'0102', 10);
INSERT INTO entry_words_docsize VALUES (36, X'0105', 11);
INSERT INTO entry_words_docsize VALUES (40, X'0104', 12);
INSERT INTO entry_words_docsize VALUES (44, X'0103', 13);
INSERT INTO entry_words_docsize VALUES (49, X'0103', 14);
INSERT INTO entry_words_docsize VALUES (54, X'0104', 15);
INSERT INTO entry_words_docsize VALUES (59, X'0103', 16);
INSERT INTO entry_words_docsize VALUES (73, X'0105', 17);
INSERT INTO entry_words_docsize VALUES (79, X'0103', 18);
INSERT INTO entry_words_docsize VALUES (84, X'0104', 19);
INSERT INTO entry_words_docsize VALUES (88, X'0105', 20);
INSERT INTO entry_words_docsize VALUES (89, X'0105', 21);
INSERT INTO entry_words_docsize VALUES (91, X'0105', 22);
DELETE FROM entry_words_idx;
INSERT INTO entry_words_idx VALUES (1, X'', 2);
INSERT INTO entry_words_idx VALUES (2, X'', 2);
INSERT INTO entry_words_idx VALUES (3, X'', 2);
INSERT INTO entry_words_idx VALUES (4, X'', 2);
INSERT INTO entry_words_idx VALUES (5, X'', 2);
INSERT INTO entry_words_idx VALUES (6, X'', 2);
INSERT INTO entry_words_idx VALUES (17, X'', 2);
DELETE FROM errands;
DELETE FROM event_places;
DELETE FROM event_writes;
DELETE FROM events;
INSERT INTO events VALUES (1, 1, '954ccf6fdabf4b08016c7dbaaf9db052', 'household', '0fc1615c0cf5df00', 1894057200, 1894168800, 'dentist', 'BEGIN:VCALENDAR
VERSION:2.0
PRODID:-//Butler//Butler//EN
BEGIN:VTIMEZONE
TZID:Europe/Berlin
BEGIN:DAYLIGHT
DTSTART:20290325T020000
RRULE:FREQ=YEARLY;BYMONTH=3;BYDAY=-1SU
TZOFFSETFROM:+0100
TZOFFSETTO:+0200
TZNAME:CEST
END:DAYLIGHT
BEGIN:STANDARD
DTSTART:20291028T030000
RRULE:FREQ=YEARLY;BYMONTH=10;BYDAY=-1SU
TZOFFSETFROM:+0200
TZOFFSETTO:+0100
TZNAME:CET
END:STANDARD
END:VTIMEZONE
BEGIN:VEVENT
UID:954ccf6fdabf4b08016c7dbaaf9db052
CREATED:20300105T090000Z
DTSTAMP:20300105T090000Z
LAST-MODIFIED:20300105T090000Z
SEQUENCE:0
DTSTART;TZID=Europe/Berlin:20300108T150000
DTEND;TZID=Europe/Berlin:20300108T160000
SUMMARY:Dentist
TRANSP:OPAQUE
END:VEVENT
END:VCALENDAR
');
INSERT INTO events VALUES (2, 1, '1824fba6a9da153154e7d24a252f176d', 'household', '40e9ce8893df2aa0', 1894237200, 9223372036854775807, 'swimming', 'BEGIN:VCALENDAR
VERSION:2.0
PRODID:-//Butler//Butler//EN
BEGIN:VTIMEZONE
TZID:Europe/Berlin
BEGIN:DAYLIGHT
DTSTART:20290325T020000
RRULE:FREQ=YEARLY;BYMONTH=3;BYDAY=-1SU
TZOFFSETFROM:+0100
TZOFFSETTO:+0200
TZNAME:CEST
END:DAYLIGHT
BEGIN:STANDARD
DTSTART:20291028T030000
RRULE:FREQ=YEARLY;BYMONTH=10;BYDAY=-1SU
TZOFFSETFROM:+0200
TZOFFSETTO:+0100
TZNAME:CET
END:STANDARD
END:VTIMEZONE
BEGIN:VEVENT
UID:1824fba6a9da153154e7d24a252f176d
CREATED:20300105T090000Z
DTSTAMP:20300105T090000Z
LAST-MODIFIED:20300105T090000Z
SEQUENCE:0
RRULE:FREQ=WEEKLY;BYDAY=TH
DTSTART;TZID=Europe/Berlin:20300110T170000
DTEND;TZID=Europe/Berlin:20300110T180000
SUMMARY:Swimming
TRANSP:OPAQUE
END:VEVENT
END:VCALENDAR
');
INSERT INTO events VALUES (3, 1, 'a522684f1c82e456db8fbdcc9cebf06a', 'outside', '8c520c33d3f074de', 1894266000, 1894460400, 'school trip', 'BEGIN:VCALENDAR
VERSION:2.0
PRODID:-//Butler//Butler//EN
BEGIN:VEVENT
UID:a522684f1c82e456db8fbdcc9cebf06a
CREATED:20300105T090000Z
DTSTAMP:20300105T090000Z
LAST-MODIFIED:20300105T090000Z
SEQUENCE:0
DTSTART;VALUE=DATE:20300111
DTEND;VALUE=DATE:20300112
SUMMARY:School trip
TRANSP:OPAQUE
END:VEVENT
END:VCALENDAR
');
DELETE FROM file_texts;
INSERT INTO file_texts VALUES ('car/tyres.txt', '10 1798914583 428744371', 'household', '205/55 R16');
INSERT INTO file_texts VALUES ('car/oil.txt', '5 1798914585 436744432', 'household', '5W-30');
DELETE FROM grants;
INSERT INTO grants VALUES ('list-add', 4242, 1798914574);
DELETE FROM groups;
INSERT INTO groups VALUES (1, -500, 'Family', 'en');
DELETE FROM inbox;
INSERT INTO inbox VALUES (1, -5914144102126100908, 1798914565);
INSERT INTO inbox VALUES (1, -5864545078700378598, 1798914565);
INSERT INTO inbox VALUES (1, -3189003032707518138, 1798914565);
INSERT INTO inbox VALUES (1, -2085006521455675640, 1798914565);
INSERT INTO inbox VALUES (1, -1506398917973087923, 1798914565);
INSERT INTO inbox VALUES (1, 4124244929980552733, 1798914565);
INSERT INTO inbox VALUES (1, 5013781623147739270, 1798914565);
INSERT INTO inbox VALUES (1, 8301159393020998622, 1798914565);
INSERT INTO inbox VALUES (1, -5334829198802191716, 1798914566);
INSERT INTO inbox VALUES (1, 89418516383409698, 1798914567);
INSERT INTO inbox VALUES (1, 8133593704961572424, 1798914568);
INSERT INTO inbox VALUES (1, 3741511385354664719, 1798914569);
INSERT INTO inbox VALUES (1, -1554221566301631397, 1798914570);
INSERT INTO inbox VALUES (1, -1101043883907294975, 1798914571);
INSERT INTO inbox VALUES (1, 4494901055574628004, 1798914572);
INSERT INTO inbox VALUES (1, -2518937491535163067, 1798914573);
INSERT INTO inbox VALUES (1, -6560832002626436664, 1798914574);
INSERT INTO inbox VALUES (1, 8233013807774760590, 1798914576);
INSERT INTO inbox VALUES (1, 9192618811652854079, 1798914577);
INSERT INTO inbox VALUES (1, 8106879620619040866, 1798914578);
INSERT INTO inbox VALUES (1, -3040493234558894375, 1798914579);
INSERT INTO inbox VALUES (1, 9149993212252213013, 1798914580);
INSERT INTO inbox VALUES (1, 6930236552382279027, 1798914581);
INSERT INTO inbox VALUES (1, 3727170056416302507, 1798914582);
INSERT INTO inbox VALUES (1, -2191846657887633832, 1798914583);
INSERT INTO inbox VALUES (1, 5499209401297013736, 1798914584);
INSERT INTO inbox VALUES (1, -6040103956050287622, 1798914585);
INSERT INTO inbox VALUES (1, 3942165977347664607, 1798914586);
INSERT INTO inbox VALUES (1, 5584750088563214974, 1798914588);
INSERT INTO inbox VALUES (1, 2902207660709852400, 1798914589);
INSERT INTO inbox VALUES (1, 3146160182704643128, 1798914590);
INSERT INTO inbox VALUES (1, 7545716295983091148, 1798914592);
INSERT INTO inbox VALUES (1, -8073163593071979484, 1798914593);
INSERT INTO inbox VALUES (1, -7025904761570816554, 1798914594);
INSERT INTO inbox VALUES (1, -5733510107803981905, 1798914595);
INSERT INTO inbox VALUES (1, 3924271550008453027, 1798914597);
INSERT INTO inbox VALUES (1, 2316470882058974560, 1798914598);
INSERT INTO inbox VALUES (1, 9076948698636742948, 1798914599);
INSERT INTO inbox VALUES (1, 3038329307608104765, 1798914600);
INSERT INTO inbox VALUES (1, 1398972718802528910, 1798914601);
DELETE FROM invitations;
DELETE FROM jobs;
INSERT INTO jobs VALUES (1, '{"task":{"kind":"household","text":"Plan the week"},"question":null,"timing":{"next":"2030-01-11T17:00:00+01:00[Europe/Berlin]","series":{"rule":"FREQ=WEEKLY;BYDAY=FR","start":"2030-01-11T17:00:00","zone":"Europe/Berlin"}},"owner":4242,"chat":4}', 4242, 4, 1894377600, NULL, 0);
DELETE FROM list_items;
INSERT INTO list_items VALUES (1, 'Shopping', 'household', 'milk', 'household', 'shopping', 'milk', 1);
INSERT INTO list_items VALUES (2, 'Shopping', 'household', 'Käse', 'household', 'shopping', 'käse', 0);
INSERT INTO list_items VALUES (3, 'Shopping', 'household', '=2+2', 'household', 'shopping', '=2+2', 0);
INSERT INTO list_items VALUES (4, 'Shopping', 'household', 'tea', 'household', 'shopping', 'tea', 0);
DELETE FROM members;
INSERT INTO members VALUES (7, 'User7', 'adult', 2000000000, 'en', NULL, 1);
INSERT INTO members VALUES (8, 'User8', 'child', 2000000000, 'en', NULL, 1);
INSERT INTO members VALUES (4242, 'Ann', 'owner', 1798914565, 'en', NULL, 1);
DELETE FROM memories;
INSERT INTO memories VALUES (1, 'Cal is allergic to cashews', 'household', 4242, 0, '"2030-01-05"');
INSERT INTO memories VALUES (2, 'Ben''s present is a kayak', 'household', 4242, 1, '"2030-01-05"');
DELETE FROM memory_words_config;
INSERT INTO memory_words_config VALUES ('version', 4);
DELETE FROM memory_words_data;
INSERT INTO memory_words_data VALUES (1, X'020B');
INSERT INTO memory_words_data VALUES (10, X'00000000FF000001010202000201010101010000010201010202000001');
INSERT INTO memory_words_data VALUES (137438953473, X'0000002E0730616C6C657267010204010363616C010202030473686577010206010269730102030102746F010205040B080907');
INSERT INTO memory_words_data VALUES (274877906945, X'00000035023061020206010362656E0202020102697302020501056B6179616B020207010770726573656E74020204010173020203040608070A0C');
DELETE FROM memory_words_docsize;
INSERT INTO memory_words_docsize VALUES (1, X'05', 1);
INSERT INTO memory_words_docsize VALUES (2, X'06', 2);
DELETE FROM memory_words_idx;
INSERT INTO memory_words_idx VALUES (1, X'', 2);
INSERT INTO memory_words_idx VALUES (2, X'', 2);
DELETE FROM outside_events;
DELETE FROM post_messages;
INSERT INTO post_messages VALUES (1, 2, 1);
INSERT INTO post_messages VALUES (2, 4, 2);
INSERT INTO post_messages VALUES (3, 6, 3);
INSERT INTO post_messages VALUES (4, 8, 4);
INSERT INTO post_messages VALUES (4, 10, 5);
INSERT INTO post_messages VALUES (4, 12, 6);
INSERT INTO post_messages VALUES (4, 15, 7);
INSERT INTO post_messages VALUES (4, 18, 8);
INSERT INTO post_messages VALUES (4, 21, 9);
INSERT INTO post_messages VALUES (4, 24, 10);
INSERT INTO post_messages VALUES (4, 27, 11);
INSERT INTO post_messages VALUES (4, 30, 12);
INSERT INTO post_messages VALUES (4, 32, 13);
INSERT INTO post_messages VALUES (4, 34, 14);
INSERT INTO post_messages VALUES (4, 37, 15);
INSERT INTO post_messages VALUES (4, 40, 16);
INSERT INTO post_messages VALUES (4, 43, 17);
INSERT INTO post_messages VALUES (4, 46, 18);
INSERT INTO post_messages VALUES (4, 47, 19);
INSERT INTO post_messages VALUES (4, 50, 20);
INSERT INTO post_messages VALUES (4, 52, 21);
INSERT INTO post_messages VALUES (4, 53, 22);
INSERT INTO post_messages VALUES (4, 55, 23);
INSERT INTO post_messages VALUES (4, 58, 24);
INSERT INTO post_messages VALUES (4, 60, 25);
INSERT INTO post_messages VALUES (4, 61, 26);
INSERT INTO post_messages VALUES (4, 63, 27);
INSERT INTO post_messages VALUES (4, 66, 28);
DELETE FROM posts;
INSERT INTO posts VALUES (1, 1, '{"body":{"kind":"household","pieces":[{"style":"mark","text":"🛎️ "},{"style":"heading","text":"This group is admitted"},{"style":"own","text":"\n"},{"style":"own","text":"I answer members of the household who mention me or reply to me. Everyone here can read what I say, and nobody''s private things appear."},{"style":"own","text":"\n\n"},{"style":"own","text":"Telegram''s privacy mode is on, so a mention may never reach me. Reply to one of my messages or begin with "},{"style":"own","text":"/ask@test_butler_bot"},{"style":"own","text":". To change that, send /setprivacy to @BotFather, choose Disable, then remove me from the group and add me again."}]},"buttons":[],"live":false,"public":false,"file":null}', 1, 1, '{"parts":1,"message":null,"former":null,"filed":null,"unsure":0}', NULL, NULL);
INSERT INTO posts VALUES (2, 2, '{"body":{"kind":"household","pieces":[{"style":"markdown","text":"Lentil soup."}]},"buttons":[],"live":false,"public":false,"file":null}', 1, 1, '{"parts":1,"message":null,"former":null,"filed":null,"unsure":0}', NULL, NULL);
INSERT INTO posts VALUES (3, 3, '{"body":{"kind":"household","pieces":[{"style":"markdown","text":"About 384,000 km."}]},"buttons":[],"live":false,"public":false,"file":null}', 1, 1, '{"parts":1,"message":null,"former":null,"filed":null,"unsure":0}', NULL, NULL);
INSERT INTO posts VALUES (4, 4, '{"body":{"kind":"household","pieces":[{"style":"mark","text":"🛎️ "},{"style":"heading","text":"Done"},{"style":"own","text":"\n"},{"style":"own","text":"Remember, for the household: "},{"style":"name","text":"Cal is allergic to cashews"}]},"buttons":[[{"label":{"kind":"household","pieces":[{"style":"own","text":"Undo"}]},"verb":"undo","argument":""}]],"live":true,"public":false,"file":null}', 2, 2, '{"parts":0,"message":8,"former":null,"filed":null,"unsure":0}', NULL, NULL);
INSERT INTO posts VALUES (5, 4, '{"body":{"kind":"household","pieces":[{"style":"mark","text":"🛎️ "},{"style":"heading","text":"Done"},{"style":"own","text":"\n"},{"style":"own","text":"Remember, for you only: "},{"style":"name","text":"Ben''s present is a kayak"}]},"buttons":[[{"label":{"kind":"household","pieces":[{"style":"own","text":"Undo"}]},"verb":"undo","argument":""}]],"live":true,"public":false,"file":null}', 2, 2, '{"parts":0,"message":10,"former":null,"filed":null,"unsure":0}', NULL, NULL);
INSERT INTO posts VALUES (6, 4, '{"body":{"kind":"household","pieces":[{"style":"mark","text":"🛎️ "},{"style":"heading","text":"Done, approved by "},{"style":"name","text":"Ann"},{"style":"own","text":"\n"},{"style":"own","text":"Add event: "},{"style":"name","text":"Dentist"},{"style":"own","text":", "},{"style":"own","text":"Tuesday"},{"style":"own","text":" 8 "},{"style":"own","text":"January"},{"style":"own","text":" 2030"},{"style":"own","text":", "},{"style":"own","text":"15:00–16:00"}]},"buttons":[[{"label":{"kind":"household","pieces":[{"style":"own","text":"Undo"}]},"verb":"undo","argument":""}]],"live":true,"public":false,"file":null}', 3, 3, '{"parts":0,"message":12,"former":null,"filed":null,"unsure":0}', NULL, NULL);
INSERT INTO posts VALUES (7, 4, '{"body":{"kind":"household","pieces":[{"style":"mark","text":"🛎️ "},{"style":"heading","text":"Done, approved by "},{"style":"name","text":"Ann"},{"style":"own","text":"\n"},{"style":"own","text":"Add event: "},{"style":"name","text":"Swimming"},{"style":"own","text":", "},{"style":"own","text":"Thursday"},{"style":"own","text":" 10 "},{"style":"own","text":"January"},{"style":"own","text":" 2030"},{"style":"own","text":", "},{"style":"own","text":"17:00–18:00"},{"style":"own","text":"\n"},{"style":"own","text":"Repeats "},{"style":"own","text":"every week"},{"style":"own","text":" "},{"style":"own","text":"on "},{"style":"own","text":"Thursday"}]},"buttons":[[{"label":{"kind":"household","pieces":[{"style":"own","text":"Undo"}]},"verb":"undo","argument":""}]],"live":true,"public":false,"file":null}', 3, 3, '{"parts":0,"message":15,"former":null,"filed":null,"unsure":0}', NULL, NULL);
INSERT INTO posts VALUES (8, 4, '{"body":{"kind":"household","pieces":[{"style":"mark","text":"🛎️ "},{"style":"heading","text":"Done, approved by "},{"style":"name","text":"Ann"},{"style":"own","text":"\n"},{"style":"own","text":"Add task: "},{"style":"name","text":"Bins"},{"style":"own","text":", due "},{"style":"own","text":"Monday"},{"style":"own","text":" 7 "},{"style":"own","text":"January"},{"style":"own","text":" 2030"},{"style":"own","text":" · "},{"style":"own","text":"every week"},{"style":"own","text":" "},{"style":"own","text":"on "},{"style":"own","text":"Monday"},{"style":"own","text":" · "},{"style":"data","text":"Ann"},{"style":"own","text":", then "},{"style":"data","text":"User8"}]},"buttons":[[{"label":{"kind":"household","pieces":[{"style":"own","text":"Undo"}]},"verb":"undo","argument":""}]],"live":true,"public":false,"file":null}', 3, 3, '{"parts":0,"message":18,"former":null,"filed":null,"unsure":0}', NULL, NULL);
INSERT INTO posts VALUES (9, 4, '{"body":{"kind":"household","pieces":[{"style":"heading","text":"Tasks: 1 open"},{"style":"own","text":"\n"},{"style":"own","text":"☐ "},{"style":"name","text":"Bins"},{"style":"own","text":", due "},{"style":"own","text":"Monday"},{"style":"own","text":" 14 "},{"style":"own","text":"January"},{"style":"own","text":" 2030"},{"style":"own","text":" · "},{"style":"own","text":"every week"},{"style":"own","text":" "},{"style":"own","text":"on "},{"style":"own","text":"Monday"},{"style":"own","text":" · "},{"style":"data","text":"User8"},{"style":"own","text":", then "},{"style":"data","text":"Ann"},{"style":"own","text":"\n\n"},{"style":"own","text":"✅ "},{"style":"struck","text":"Bins"},{"style":"own","text":", done by "},{"style":"data","text":"Ann"}]},"buttons":[[{"label":{"kind":"household","pieces":[{"style":"own","text":"☐ "},{"style":"data","text":"Bins"}]},"verb":"task-done","argument":"1:1"}],[{"label":{"kind":"household","pieces":[{"style":"own","text":"✅ "},{"style":"data","text":"Bins"}]},"verb":"task-undo","argument":"1"}]],"live":true,"public":false,"file":null}', 3, 3, '{"parts":0,"message":21,"former":null,"filed":null,"unsure":0}', NULL, NULL);
INSERT INTO posts VALUES (10, 4, '{"body":{"kind":"household","pieces":[{"style":"name","text":"Shopping"},{"style":"own","text":": 3 left"},{"style":"own","text":"\n"},{"style":"own","text":"✅ "},{"style":"struck","text":"milk"},{"style":"own","text":"\n"},{"style":"own","text":"☐ "},{"style":"data","text":"Käse"},{"style":"own","text":"\n"},{"style":"own","text":"☐ "},{"style":"data","text":"=2+2"},{"style":"own","text":"\n"},{"style":"own","text":"☐ "},{"style":"data","text":"tea"}]},"buttons":[[{"label":{"kind":"household","pieces":[{"style":"own","text":"✅ "},{"style":"data","text":"milk"}]},"verb":"list-untick","argument":"1"}],[{"label":{"kind":"household","pieces":[{"style":"own","text":"☐ "},{"style":"data","text":"Käse"}]},"verb":"list-tick","argument":"2"}],[{"label":{"kind":"household","pieces":[{"style":"own","text":"☐ "},{"style":"data","text":"=2+2"}]},"verb":"list-tick","argument":"3"}],[{"label":{"kind":"household","pieces":[{"style":"own","text":"☐ "},{"style":"data","text":"tea"}]},"verb":"list-tick","argument":"4"}],[{"label":{"kind":"household","pieces":[{"style":"own","text":"Clear 1 ticked"}]},"verb":"list-clear","argument":"shopping"}]],"live":true,"public":false,"file":null}', 4, 4, '{"parts":0,"message":24,"former":null,"filed":null,"unsure":0}', NULL, NULL);
INSERT INTO posts VALUES (11, 4, '{"body":{"kind":"household","pieces":[{"style":"mark","text":"🛎️ "},{"style":"heading","text":"Done, approved by "},{"style":"name","text":"Ann"},{"style":"own","text":"\n"},{"style":"own","text":"Add to "},{"style":"data","text":"Shopping"},{"style":"own","text":": "},{"style":"name","text":"tea"},{"style":"own","text":"\n\n"},{"style":"own","text":"From now on, no card for "},{"style":"own","text":"adding to lists"},{"style":"own","text":". /grants takes that back."}]},"buttons":[[{"label":{"kind":"household","pieces":[{"style":"own","text":"Undo"}]},"verb":"undo","argument":""}]],"live":true,"public":false,"file":null}', 3, 3, '{"parts":0,"message":27,"former":null,"filed":null,"unsure":0}', NULL, NULL);
INSERT INTO posts VALUES (12, 4, '{"body":{"kind":"household","pieces":[{"style":"mark","text":"🛎️ "},{"style":"heading","text":"Done"},{"style":"own","text":"\n"},{"style":"own","text":"Reminder: "},{"style":"name","text":"Renew passports"},{"style":"own","text":" · "},{"style":"own","text":"Thursday"},{"style":"own","text":" 1 "},{"style":"own","text":"January"},{"style":"own","text":" 2099"},{"style":"own","text":", 10:00"}]},"buttons":[[{"label":{"kind":"household","pieces":[{"style":"own","text":"Undo"}]},"verb":"undo","argument":""}]],"live":true,"public":false,"file":null}', 2, 2, '{"parts":0,"message":30,"former":null,"filed":null,"unsure":0}', NULL, NULL);
INSERT INTO posts VALUES (13, 4, '{"body":{"kind":"household","pieces":[{"style":"mark","text":"🛎️ "},{"style":"heading","text":"Done"},{"style":"own","text":"\n"},{"style":"own","text":"Reminder: "},{"style":"name","text":"Water the plants"},{"style":"own","text":" · "},{"style":"own","text":"Sunday"},{"style":"own","text":" 6 "},{"style":"own","text":"January"},{"style":"own","text":" 2030"},{"style":"own","text":", 09:00"},{"style":"own","text":", then "},{"style":"own","text":"every week"},{"style":"own","text":" "},{"style":"own","text":"on "},{"style":"own","text":"Sunday"}]},"buttons":[[{"label":{"kind":"household","pieces":[{"style":"own","text":"Undo"}]},"verb":"undo","argument":""}]],"live":true,"public":false,"file":null}', 2, 2, '{"parts":0,"message":32,"former":null,"filed":null,"unsure":0}', NULL, NULL);
INSERT INTO posts VALUES (14, 4, '{"body":{"kind":"household","pieces":[{"style":"mark","text":"🛎️ "},{"style":"heading","text":"Done, approved by "},{"style":"name","text":"Ann"},{"style":"own","text":"\n"},{"style":"own","text":"Standing job: "},{"style":"name","text":"Plan the week"},{"style":"own","text":"\n"},{"style":"own","text":"Friday"},{"style":"own","text":" 11 "},{"style":"own","text":"January"},{"style":"own","text":" 2030"},{"style":"own","text":", 17:00"},{"style":"own","text":", then "},{"style":"own","text":"every week"},{"style":"own","text":" "},{"style":"own","text":"on "},{"style":"own","text":"Friday"},{"style":"own","text":"\n"},{"style":"own","text":"It can change nothing without a card. /jobs stops it."}]},"buttons":[],"live":true,"public":false,"file":null}', 3, 3, '{"parts":0,"message":34,"former":null,"filed":null,"unsure":0}', NULL, NULL);
INSERT INTO posts VALUES (15, 4, '{"body":{"kind":"household","pieces":[{"style":"mark","text":"🛎️ "},{"style":"heading","text":"Done, approved by "},{"style":"name","text":"Ann"},{"style":"own","text":"\n"},{"style":"own","text":"Create the sheet "},{"style":"data","text":"Expenses"},{"style":"own","text":", with the columns "},{"style":"data","text":"cost"},{"style":"own","text":", "},{"style":"data","text":"what"},{"style":"own","text":"\n"},{"style":"own","text":"Add to "},{"style":"data","text":"Expenses"},{"style":"own","text":": "},{"style":"data","text":"cost"},{"style":"own","text":": "},{"style":"name","text":"42.50"},{"style":"own","text":" · "},{"style":"data","text":"what"},{"style":"own","text":": "},{"style":"name","text":"petrol"},{"style":"own","text":"\n"},{"style":"own","text":"Add to "},{"style":"data","text":"Expenses"},{"style":"own","text":": "},{"style":"data","text":"cost"},{"style":"own","text":": "},{"style":"name","text":"3"},{"style":"own","text":" · "},{"style":"data","text":"what"},{"style":"own","text":": "},{"style":"name","text":"=1+1"}]},"buttons":[[{"label":{"kind":"household","pieces":[{"style":"own","text":"Undo"}]},"verb":"undo","argument":""}]],"live":true,"public":false,"file":null}', 3, 3, '{"parts":0,"message":37,"former":null,"filed":null,"unsure":0}', NULL, NULL);
INSERT INTO posts VALUES (16, 4, '{"body":{"kind":"household","pieces":[{"style":"mark","text":"🛎️ "},{"style":"heading","text":"Done, approved by "},{"style":"name","text":"Ann"},{"style":"own","text":"\n"},{"style":"own","text":"Write the household file "},{"style":"name","text":"car/tyres.txt"},{"style":"own","text":":"},{"style":"own","text":"\n"},{"style":"verbatim","text":"205/55 R16"}]},"buttons":[[{"label":{"kind":"household","pieces":[{"style":"own","text":"Undo"}]},"verb":"undo","argument":""}]],"live":true,"public":false,"file":null}', 3, 3, '{"parts":0,"message":40,"former":null,"filed":null,"unsure":0}', NULL, NULL);
INSERT INTO posts VALUES (17, 4, '{"body":{"kind":"household","pieces":[{"style":"mark","text":"🛎️ "},{"style":"heading","text":"Done, approved by "},{"style":"name","text":"Ann"},{"style":"own","text":"\n"},{"style":"own","text":"Write the household file "},{"style":"name","text":"car/oil.txt"},{"style":"own","text":":"},{"style":"own","text":"\n"},{"style":"verbatim","text":"5W-30"}]},"buttons":[[{"label":{"kind":"household","pieces":[{"style":"own","text":"Undo"}]},"verb":"undo","argument":""}]],"live":true,"public":false,"file":null}', 3, 3, '{"parts":0,"message":43,"former":null,"filed":null,"unsure":0}', NULL, NULL);
INSERT INTO posts VALUES (18, 4, '{"body":{"kind":"outside","pieces":[{"style":"mark","text":"🛎️ "},{"style":"heading","text":"Skills"},{"style":"own","text":"\n"},{"style":"own","text":"• "},{"style":"data","text":"tidy"},{"style":"own","text":" is inactive until an owner approves its text"}]},"buttons":[],"live":true,"public":false,"file":null}', 1, 1, '{"parts":0,"message":46,"former":null,"filed":null,"unsure":0}', NULL, NULL);
INSERT INTO posts VALUES (19, 4, '{"body":{"kind":"outside","pieces":[{"style":"mark","text":"🛎️ "},{"style":"heading","text":"Done, approved by "},{"style":"name","text":"Ann"},{"style":"own","text":"\n"},{"style":"data","text":"tidy"},{"style":"own","text":" is active"}]},"buttons":[],"live":true,"public":false,"file":null}', 2, 2, '{"parts":0,"message":47,"former":null,"filed":null,"unsure":0}', NULL, NULL);
INSERT INTO posts VALUES (20, 4, '{"body":{"kind":"household","pieces":[{"style":"own","text":"Nothing nags here from "},{"style":"own","text":"21:00"},{"style":"own","text":" to "},{"style":"own","text":"06:30"},{"style":"own","text":". A reminder set for those hours still comes."},{"style":"own","text":"\n"},{"style":"own","text":"To change that: /quiet 21:30-07:00 or /quiet off"}]},"buttons":[],"live":false,"public":false,"file":null}', 1, 1, '{"parts":1,"message":null,"former":null,"filed":null,"unsure":0}', NULL, NULL);
INSERT INTO posts VALUES (21, 4, '{"body":{"kind":"household","pieces":[{"style":"own","text":"Home is now "},{"style":"data","text":"Leipzig"},{"style":"own","text":". If the forecast names the wrong place, send it again with a comma and the country."}]},"buttons":[],"live":false,"public":false,"file":null}', 1, 1, '{"parts":1,"message":null,"former":null,"filed":null,"unsure":0}', NULL, NULL);
INSERT INTO posts VALUES (22, 4, '{"body":{"kind":"household","pieces":[{"style":"own","text":"The weather service is not answering."}]},"buttons":[],"live":false,"public":false,"file":null}', 1, 1, '{"parts":1,"message":null,"former":null,"filed":null,"unsure":0}', NULL, NULL);
INSERT INTO posts VALUES (23, 4, '{"body":{"kind":"outside","pieces":[{"style":"mark","text":"🛎️ "},{"style":"heading","text":"Done, approved by "},{"style":"name","text":"Ann"},{"style":"own","text":"\n"},{"style":"own","text":"Add event: "},{"style":"name","text":"School trip"},{"style":"own","text":", "},{"style":"own","text":"Friday"},{"style":"own","text":" 11 "},{"style":"own","text":"January"},{"style":"own","text":" 2030"},{"style":"own","text":", "},{"style":"own","text":"all day"}]},"buttons":[[{"label":{"kind":"household","pieces":[{"style":"own","text":"Undo"}]},"verb":"undo","argument":""}]],"live":true,"public":false,"file":null}', 3, 3, '{"parts":0,"message":55,"former":null,"filed":null,"unsure":0}', NULL, NULL);
INSERT INTO posts VALUES (24, 4, '{"body":{"kind":"outside","pieces":[{"style":"markdown","text":"It asks for swimming kit."}]},"buttons":[],"live":false,"public":false,"file":null}', 1, 1, '{"parts":1,"message":null,"former":null,"filed":null,"unsure":0}', NULL, NULL);
INSERT INTO posts VALUES (25, 4, '{"body":{"kind":"household","pieces":[{"style":"mark","text":"🛎️ "},{"style":"heading","text":"Looked up"},{"style":"own","text":"\n"},{"style":"own","text":"Ask the web: "},{"style":"name","text":"pool hours"}]},"buttons":[],"live":true,"public":false,"file":null}', 5, 5, '{"parts":0,"message":60,"former":null,"filed":null,"unsure":0}', NULL, NULL);
INSERT INTO posts VALUES (26, 4, '{"body":{"kind":"outside","pieces":[{"style":"markdown","text":"At nine."},{"style":"own","text":"\n\n"},{"style":"heading","text":"Sources"},{"style":"own","text":"\n"},{"style":"own","text":"[1] "},{"style":{"link":"http://127.0.0.1:35719/pool"},"text":"127.0.0.1"},{"style":"own","text":" "},{"style":"data","text":"The pool"}]},"buttons":[],"live":false,"public":false,"file":null}', 1, 1, '{"parts":1,"message":null,"former":null,"filed":null,"unsure":0}', NULL, NULL);
INSERT INTO posts VALUES (27, 4, '{"body":{"kind":"household","pieces":[{"style":"mark","text":"🛎️ "},{"style":"heading","text":"Denied by "},{"style":"name","text":"Ann"},{"style":"own","text":"\n"},{"style":"own","text":"Add task: "},{"style":"name","text":"Buy a pony"}]},"buttons":[],"live":true,"public":false,"file":null}', 3, 3, '{"parts":0,"message":63,"former":null,"filed":null,"unsure":0}', NULL, NULL);
INSERT INTO posts VALUES (28, 4, '{"body":{"kind":"household","pieces":[{"style":"mark","text":"🛎️ "},{"style":"heading","text":"Approve this?"},{"style":"own","text":"\n"},{"style":"own","text":"Add task: "},{"style":"name","text":"Fix the gate"}]},"buttons":[[{"label":{"kind":"household","pieces":[{"style":"own","text":"Approve"}]},"verb":"approve","argument":""},{"label":{"kind":"household","pieces":[{"style":"own","text":"Deny"}]},"verb":"deny","argument":""}],[{"label":{"kind":"household","pieces":[{"style":"own","text":"Always allow"}]},"verb":"always","argument":""}]],"live":true,"public":false,"file":null}', 2, 2, '{"parts":0,"message":66,"former":null,"filed":null,"unsure":0}', NULL, NULL);
INSERT INTO posts VALUES (29, 4, '{"body":{"kind":"household","pieces":[{"style":"markdown","text":"The shop shuts at six."}]},"buttons":[],"live":false,"public":false,"file":null}', 1, 0, '{}', NULL, NULL);
DELETE FROM quiet_hours;
INSERT INTO quiet_hours VALUES (4, '["21:00:00","06:30:00"]');
DELETE FROM reminders;
INSERT INTO reminders VALUES (1, 'Renew passports', 'household', 4242, 4, 4, '{"next":"2099-01-01T10:00:00+01:00[Europe/Berlin]","series":null}', 0, 4070941200, NULL, NULL, NULL, NULL, 0);
INSERT INTO reminders VALUES (2, 'Water the plants', 'household', 4242, 4, 4, '{"next":"2030-01-06T09:00:00+01:00[Europe/Berlin]","series":{"rule":"FREQ=WEEKLY;BYDAY=SU","start":"2030-01-06T09:00:00","zone":"Europe/Berlin"}}', 0, 1893916800, NULL, NULL, NULL, NULL, 0);
DELETE FROM sheet_rows;
INSERT INTO sheet_rows VALUES (1, 1, '42.50petrol', 'household');
INSERT INTO sheet_rows VALUES (1, 2, '3=1+1', 'household');
DELETE FROM sheet_uploads;
DELETE FROM sheet_writes;
DELETE FROM sheets;
INSERT INTO sheets VALUES (1, 'expenses', '{"name":{"kind":"household","text":"Expenses"},"columns":[{"kind":"household","text":"cost"},{"kind":"household","text":"what"}],"home":"here","last_row":2,"trouble":null}', NULL);
DELETE FROM summaries;
DELETE FROM task_links;
DELETE FROM tasks;
INSERT INTO tasks VALUES (1, 'Bins', 'household', '"2030-01-14"', 0, '[{"name":{"kind":"household","text":"User8"},"member":8},{"name":{"kind":"household","text":"Ann"},"member":4242}]', '{"series":{"rule":"FREQ=WEEKLY;BYDAY=MO","start":"2030-01-07T09:00:00","zone":"Europe/Berlin"},"from_done":false}', 1);
DELETE FROM turns;
INSERT INTO turns VALUES (1, 2, 1, 7, 'done', 1893834000, 0, 0);
INSERT INTO turns VALUES (2, 3, 1, 8, 'done', 1893834000, 0, 0);
INSERT INTO turns VALUES (3, 4, 1, 4242, 'done', 1893834000, 0, 0);
INSERT INTO turns VALUES (4, 4, 2, 4242, 'done', 1893834000, 0, 0);
INSERT INTO turns VALUES (5, 4, 3, 4242, 'done', 1893834000, 0, 0);
INSERT INTO turns VALUES (6, 4, 4, NULL, 'done', 1798914565, 0, 0);
INSERT INTO turns VALUES (7, 4, 5, 4242, 'done', 1893834000, 0, 0);
INSERT INTO turns VALUES (8, 4, 6, NULL, 'done', 1798914566, 0, 0);
INSERT INTO turns VALUES (9, 4, 7, 4242, 'done', 1893834000, 0, 0);
INSERT INTO turns VALUES (10, 4, 8, NULL, 'done', 1798914568, 0, 0);
INSERT INTO turns VALUES (11, 4, 9, 4242, 'done', 1893834000, 0, 0);
INSERT INTO turns VALUES (12, 4, 10, NULL, 'done', 1798914574, 0, 0);
INSERT INTO turns VALUES (13, 4, 11, 4242, 'done', 1893834000, 0, 0);
INSERT INTO turns VALUES (14, 4, 12, 4242, 'done', 1893834000, 0, 0);
INSERT INTO turns VALUES (15, 4, 13, 4242, 'done', 1893834000, 0, 0);
INSERT INTO turns VALUES (16, 4, 14, NULL, 'done', 1798914579, 0, 0);
INSERT INTO turns VALUES (17, 4, 15, 4242, 'done', 1893834000, 0, 0);
INSERT INTO turns VALUES (18, 4, 16, NULL, 'done', 1798914581, 0, 0);
INSERT INTO turns VALUES (19, 4, 17, 4242, 'done', 1893834000, 0, 0);
INSERT INTO turns VALUES (20, 4, 18, NULL, 'done', 1798914583, 0, 0);
INSERT INTO turns VALUES (21, 4, 19, 4242, 'done', 1893834000, 0, 0);
INSERT INTO turns VALUES (22, 4, 20, NULL, 'done', 1798914585, 0, 0);
INSERT INTO turns VALUES (23, 4, 21, 4242, 'done', 1893834000, 0, 1798914593457);
INSERT INTO turns VALUES (24, 4, 22, NULL, 'done', 1798914593, 0, 0);
INSERT INTO turns VALUES (25, 4, 23, 4242, 'done', 1893834000, 0, 0);
INSERT INTO turns VALUES (26, 4, 24, 4242, 'done', 1893834000, 0, 0);
INSERT INTO turns VALUES (27, 4, 25, 4242, 'done', 1893834000, 0, 0);
INSERT INTO turns VALUES (28, 4, 26, NULL, 'done', 1798914598, 0, 0);
INSERT INTO turns VALUES (29, 4, 27, 4242, 'done', 1893834000, 0, 0);
INSERT INTO turns VALUES (30, 4, 28, 4242, 'done', 1893834000, 0, 0);
INSERT INTO turns VALUES (31, 5, 1, 7, 'open', 1893834000, 0, 0);
DELETE FROM uploads;
INSERT INTO uploads VALUES (1, 4, 25, 1798914594, 1, '{"sort":"document","handle":"0","name":"letter.txt","size":34,"message":57}', 'Swimming kit is needed from March.', X'5377696D6D696E67206B6974206973206E65656465642066726F6D204D617263682E');
DELETE FROM usage;
INSERT INTO usage VALUES ('2027-01-02', 'openai:scripted', 38, 36324, 28800, 425);
DELETE FROM versions;
INSERT INTO versions VALUES ('core', 1);
INSERT INTO versions VALUES ('calendar', 1);
INSERT INTO versions VALUES ('tasks', 2);
INSERT INTO versions VALUES ('lists', 2);
INSERT INTO versions VALUES ('reminders', 2);
INSERT INTO versions VALUES ('brief', 1);
INSERT INTO versions VALUES ('weather', 1);
INSERT INTO versions VALUES ('jobs', 2);
INSERT INTO versions VALUES ('sheets', 1);
INSERT INTO versions VALUES ('files', 1);
INSERT INTO versions VALUES ('memory', 1);
INSERT INTO versions VALUES ('skills', 1);
INSERT INTO versions VALUES ('models', 1);
INSERT INTO versions VALUES ('usage', 1);
INSERT INTO versions VALUES ('alerts', 1);
DELETE FROM weather_asks;
DELETE FROM weather_home;
INSERT INTO weather_home VALUES (1, 'Leipzig');
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES ('calendars', 1);
INSERT INTO sqlite_sequence VALUES ('posts', 29);
INSERT INTO sqlite_sequence VALUES ('memories', 2);
INSERT INTO sqlite_sequence VALUES ('events', 3);
INSERT INTO sqlite_sequence VALUES ('tasks', 1);
INSERT INTO sqlite_sequence VALUES ('deeds', 1);
INSERT INTO sqlite_sequence VALUES ('list_items', 4);
INSERT INTO sqlite_sequence VALUES ('reminders', 2);
INSERT INTO sqlite_sequence VALUES ('jobs', 1);
INSERT INTO sqlite_sequence VALUES ('sheets', 1);
INSERT INTO sqlite_sequence VALUES ('uploads', 1);
INSERT INTO sqlite_sequence VALUES ('errands', 1);
CREATE INDEX inbox_by_age ON inbox (received);
CREATE INDEX open_turns ON turns (chat, number) WHERE state = 'open';
CREATE INDEX entries_by_turn ON entries (turn);
CREATE INDEX entries_by_message ON entries (message) WHERE message IS NOT NULL;
CREATE INDEX waiting_posts ON posts (chat, id) WHERE shown < version;
CREATE INDEX pending_cards ON cards (chat, expires) WHERE state = 'pending';
CREATE INDEX events_by_span ON events (last, first);
CREATE INDEX event_writes_in_order ON event_writes (calendar, tries, id);
CREATE INDEX event_writes_by_follows ON event_writes (follows);
CREATE INDEX event_writes_by_notice ON event_writes (notice);
CREATE INDEX event_places_by_uid ON event_places (calendar, uid);
CREATE INDEX event_places_skipped ON event_places (calendar) WHERE skipped NOT NULL;
CREATE INDEX tasks_by_state ON tasks (done, due, id);
CREATE INDEX deeds_by_task ON deeds (task_id);
CREATE INDEX list_items_in_order ON list_items (list_key, id, ticked);
CREATE INDEX reminders_due ON reminders (due) WHERE due IS NOT NULL;
CREATE INDEX reminders_unconfirmed ON reminders (late_at) WHERE late_at IS NOT NULL;
CREATE INDEX reminders_nagging ON reminders (nag_at) WHERE nag_at IS NOT NULL;
CREATE UNIQUE INDEX sheets_by_name ON sheets (key) WHERE binned IS NULL;
CREATE INDEX uploads_by_turn ON uploads (turn);
COMMIT;
