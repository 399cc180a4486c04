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
command-tasks = Tareas para tachar
task-heading = Tareas: { $open } por hacer
task-none = No hay tareas pendientes. Escribe, por ejemplo, «Basura cada lunes, Ana y Tomás por turnos».
task-done-by = { $title }, hecha por { $name }
task-from-done = { $rule }, a contar desde que se hace
task-turns = { $name }, luego { $later }
