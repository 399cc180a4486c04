-- What it takes to delete old conversations. A post from before this has no date, and counts as old.
ALTER TABLE posts ADD COLUMN made INTEGER NOT NULL DEFAULT 0;
-- A summary holds the turns after number `since`, as far as `upto`.
ALTER TABLE summaries ADD COLUMN since INTEGER NOT NULL DEFAULT 0;
CREATE INDEX post_messages_by_post ON post_messages (post);
CREATE INDEX cards_by_turn ON cards (turn);
