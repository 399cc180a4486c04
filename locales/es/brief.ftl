# Model-translated from English.
command-brief = El resumen de hoy, y cuándo llega
brief-offer = ¿Quieres un resumen cada mañana con las citas, las tareas y el tiempo? Elige una hora.
brief-no-thanks = No, gracias
brief-how = Para otra hora: /brief 6:45, /brief evening 21:00 o /brief week 17:00
brief-morning = Resumen de la mañana
brief-evening = Vistazo nocturno a mañana
brief-week = La semana, los domingos
brief-off = desactivado
brief-turn-on = Activar: { $name }
brief-turn-off = Desactivar: { $name }
brief-today = Hoy, { $day }
brief-tomorrow = Mañana, { $day }
brief-nothing = Nada en el calendario.
brief-no-calendar = ⚠️ No se pudo leer el calendario.
brief-tasks = Por hacer
brief-overdue = atrasada
