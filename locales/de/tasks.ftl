# Model-translated from English.
grant-task-add = Aufgaben anlegen
grant-task-change = Aufgaben ändern
grant-task-remove = Aufgaben löschen
task-due = { $title }, fällig am { $due }
task-add = Neue Aufgabe: { $task }
task-remove = Aufgabe löschen: { $task }
task-complete = Als erledigt markieren: { $task }
task-reopen = Aufgabe wieder öffnen: { $task }
task-change = Aufgabe ändern: { $task }
command-tasks = Aufgaben zum Abhaken
task-heading = Aufgaben: { $open } offen
task-none = Keine offenen Aufgaben. Schreib zum Beispiel „Müll jeden Montag, Anna und Tom abwechselnd“.
task-done-by = { $title }, erledigt von { $name }
task-from-done = { $rule }, ab Erledigung gerechnet
task-turns = { $name }, danach { $later }
