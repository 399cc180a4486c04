# Model-translated from English.
command-skills = Was ihr mir beigebracht habt
skills-heading = Fähigkeiten
skills-none = Es gibt keine Fähigkeiten
skills-how = Bitte mich, eine Vorgehensweise zu speichern, oder leg eine Datei in den Ordner skills.
skill-active = { $name } ist aktiv
skill-inactive = { $name } ist inaktiv, bis ein Inhaber den Text bestätigt
skill-review = Die Fähigkeit { $name } bestätigen?
skill-trusted = Nach der Bestätigung gilt genau dieser Text als Haushaltsdaten. Jede Änderung hebt das auf.
skill-write = Die Fähigkeit { $name } speichern und diesem Text ab jetzt vertrauen:
skill-overwrite = Die Fähigkeit { $name } überschreiben und diesem Text ab jetzt vertrauen:
skill-bad-name = Der Name besteht aus bis zu 64 Kleinbuchstaben, Ziffern und Bindestrichen.
skill-too-long = Die Datei ist größer als 8 KB.
skill-unreadable = Die Datei lässt sich nicht als UTF-8-Text lesen.
skill-no-description = Die Datei muss mit gültigem YAML zwischen zwei Zeilen --- beginnen, mit einer description.
button-skill-off = { $name } ausschalten
