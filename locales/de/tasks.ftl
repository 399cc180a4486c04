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
