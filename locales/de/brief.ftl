# Model-translated from English.
command-brief = Der Tagesüberblick, und wann er kommt
brief-offer = Möchtest du jeden Morgen einen Überblick mit Terminen, Aufgaben und Wetter? Wähle eine Uhrzeit.
brief-no-thanks = Nein danke
brief-how = Für eine andere Uhrzeit: /brief 6:45, /brief evening 21:00 oder /brief week 17:00
brief-morning = Morgenüberblick
brief-evening = Abendlicher Blick auf morgen
brief-week = Wochenvorschau am Sonntag
brief-off = aus
brief-turn-on = Einschalten: { $name }
brief-turn-off = Ausschalten: { $name }
brief-today = Heute, { $day }
brief-tomorrow = Morgen, { $day }
brief-nothing = Nichts im Kalender.
brief-no-calendar = ⚠️ Der Kalender ließ sich nicht lesen.
brief-tasks = Zu erledigen
brief-overdue = überfällig
