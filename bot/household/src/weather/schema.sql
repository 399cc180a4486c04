CREATE TABLE weather_home (id INTEGER PRIMARY KEY CHECK (id = 1), place TEXT NOT NULL) STRICT;
-- A `/weather` that has yet to be answered. With no place, it is for home.
CREATE TABLE weather_asks (id INTEGER PRIMARY KEY, chat INTEGER NOT NULL REFERENCES chats, place TEXT) STRICT;
