# Model-translated from English.
command-model = Welches Modell hier antwortet
model-here = Hier antwortet: { $model }
model-usual = mein übliches Modell
model-only-one = Es ist kein anderes eingerichtet. Ein Inhaber kann in den Einstellungen weitere hinzufügen.
model-choose = Tippe auf ein anderes, um diesen Chat umzustellen.
command-usage = Verbrauchte Tokens
usage-today = Tokens heute
usage-month = Die letzten 30 Tage
usage-none = Keine.
usage-line = { $model }: { $input } hinein ({ $cached } aus dem Cache), { $output } heraus. Aufrufe: { $calls }
usage-cap = Die Tagesgrenze liegt bei { $tokens } Tokens.
usage-spent = Die Tagesgrenze für Tokens ist erreicht, das Modell ruht bis Mitternacht. Erinnerungen, Befehle und Tasten funktionieren weiter.
model-no-tools = Dieses Modell oder sein Server kann so keine Werkzeuge aufrufen. Wähle eines, das es kann.
