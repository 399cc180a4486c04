# Model-translated from English.
role-owner = Inhaber
role-adult = Erwachsener
role-child = Kind
in-private-only = Mach das in deinem eigenen Chat mit mir, wo niemand mitliest.
command-invite = Jemanden in den Haushalt einladen
invite-who = Für wen ist die Einladung?
invite-heading = Einladung: { $role }
invite-how = Schick der Person diesen Link. Er gilt einmal, 24 Stunden lang.
invite-not-yet = Ich habe Telegram noch nicht erreicht und kann daher keinen Link erstellen.
command-members = Wer zum Haushalt gehört
members-heading = Der Haushalt
members-group = die Gruppe { $title }
members-how = /invite fügt eine Person hinzu. Für eine Gruppe: füge mich hinzu und sende dort /admit.
member-details = Rolle: { $role }. Telegram-ID: { $id }.
member-really-remove = { $name } aus dem Haushalt entfernen?
member-last-owner = Der Haushalt braucht einen Inhaber. Ernenne zuerst jemand anderen.
button-make = Rolle: { $role }
button-remove = Entfernen
button-remove-group = { $title } entfernen
button-back = Zurück
button-research-off = Recherche ausschalten
button-research-on = Recherche einschalten
command-me = Dein Name, deine Sprache und Zeitzone
me-zone = Zeitzone: { $zone }
me-zone-home = Zeitzone: die des Haushalts
me-how = Zum Ändern sende zum Beispiel:
    /me name Anni
    /me zone Europe/Paris
    /me zone home
me-no-such-zone = Diese Zone kenne ich nicht. Nimm einen Namen wie Europe/Paris oder America/New_York.
group-not-admitted = Diese Gruppe betreue ich noch nicht. Ein Inhaber kann hier /admit senden.
group-admitted = Diese Gruppe ist zugelassen
group-how = Ich antworte Mitgliedern des Haushalts, die mich erwähnen oder mir antworten. Alle hier lesen mit, Privates erscheint nicht.
group-privacy-mode = Telegrams Privatsphäre-Modus ist an, daher erreicht mich eine Erwähnung vielleicht nicht. Antworte auf eine meiner Nachrichten oder beginne mit { $ask }. Zum Ändern sende /setprivacy an @BotFather, wähle Disable, entferne mich aus der Gruppe und füge mich wieder hinzu.
member-joined = { $name } gehört jetzt zum Haushalt
