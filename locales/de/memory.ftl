# Model-translated from English.
memory-known = Das habe ich mir schon gemerkt.
memory-private = Merken, nur für dich: { $fact }
memory-shared = Merken, für den Haushalt: { $fact }
memory-forget = Vergessen: { $fact }
becomes-trusted = Das stammt aus fremdem Text. Einmal gespeichert, gilt es als Haushaltsdaten.
command-memory = Was ich mir gemerkt habe
memory-heading = Was ich mir gemerkt habe
memory-none = Hier ist nichts gemerkt
memory-scope-private = Privat
memory-scope-household = Haushalt
memory-someone = ein früheres Mitglied
memory-from-outside = aus fremdem Text
memory-forgotten = Vergessen
button-forget = { $number } vergessen
