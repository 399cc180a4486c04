CREATE TABLE refusals (turn INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE, model TEXT NOT NULL, post INTEGER) STRICT;
CREATE INDEX refusals_by_turn ON refusals (turn);
