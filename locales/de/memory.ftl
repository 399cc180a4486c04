# Model-translated from English.
memory-known = Das habe ich mir schon gemerkt.
memory-private = Merken, nur für dich: { $fact }
memory-shared = Merken, für den Haushalt: { $fact }
memory-forget = Vergessen: { $fact }
becomes-trusted = Das stammt aus fremdem Text. Einmal gespeichert, gilt es als Haushaltsdaten.
