# Model-translated from English.
command-jobs = Ver y detener encargos fijos
job-add = Encargo fijo: { $task }
job-question = Cada vez, preguntar a la web: { $question }
job-limits = No puede cambiar nada sin una tarjeta. /jobs lo detiene.
job-heading = Encargos fijos
job-none = No hay encargos fijos. Escribe, por ejemplo, «Cada viernes, busca qué hay para niños este fin de semana».
job-stop = Detener { $number }: { $task }
job-failed = ⚠️ Falló un encargo fijo: { $task }
    Si se repite, lo intentaré en su próxima hora y no avisaré de más fallos hasta que haya funcionado.
