# Model-translated from English.
grant-task-add = añadir tareas
grant-task-change = cambiar tareas
grant-task-remove = eliminar tareas
task-due = { $title }, para el { $due }
task-add = Añadir tarea: { $task }
task-remove = Eliminar tarea: { $task }
task-complete = Marcar como hecha: { $task }
task-reopen = Reabrir tarea: { $task }
task-change = Cambiar tarea: { $task }
