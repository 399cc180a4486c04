# Model-translated from English.
command-refused = Marcar la última respuesta como una negativa
command-refusals = Cuántas veces se ha negado un modelo
command-why = Qué leyó, propuso y ejecutó el último turno
command-report = Una página con lo que he hecho
trigger-message = Un mensaje
trigger-reply = Una respuesta a un mensaje
trigger-forward = Un reenvío
trigger-file = Un archivo o una foto
trigger-voice = Una nota de voz
trigger-job = Un encargo fijo
trigger-approval = Una tarjeta aprobada
refused-marked = Contada como negativa
refused-left-out = Ese intercambio queda fuera de la conversación a partir de ahora.
refused-already = Eso ya cuenta como una negativa.
refused-nothing = Ahí no encuentro ninguna respuesta del modelo. Envía /refused respondiendo a ella, en un plazo de 30 días.
refusals-heading = { $days ->
    [one] Negativas de hoy
    *[other] Negativas en los últimos { $days } días
    }
refusals-tally = { $count } con negativa, de { $messages ->
    [one] 1 mensaje
    *[other] { $messages } mensajes
    }
refusals-rate = { $whole },{ $tenth } %
refusals-bursts = Rachas
refusals-burst = { $count } en { $minutes } min
refusals-newest = Las más recientes
refusals-marked-by = marcada por { $name }
refusals-how-to-mark = /refused marca una que se me haya pasado.
why-heading = El último turno
why-nothing = Aquí todavía no se ha pedido nada.
why-read = Leyó
why-proposed = Propuso
why-ran = Ejecutó
why-none = Nada
why-context = Este chat hasta ahora, y los datos recordados que vienen al caso
why-facts = Los datos recordados que vienen al caso
why-outside = texto externo
why-failed = falló
why-undecided = Sin decidir
why-clean = No se leyó ningún texto externo.
why-exposed = Se leyó texto externo, así que todo cambio posterior necesita una tarjeta.
why-alerts = ⚠️ { $count ->
    [one] Un pasaje iba dirigido a un asistente.
    *[other] { $count } pasajes iban dirigidos a un asistente.
    }
report-heading = { $days ->
    [one] Informe de Butler de hoy
    *[other] Los últimos { $days } días de Butler
    }
report-open = Abre el archivo en un navegador.
report-not-here = Un terminal no puede mostrar la página. Ejecuta «butler report --html > report.html».
report-days = Tras el comando, indica un número de días del 1 al { $most }, o nada.
report-sent-privately = El informe va de camino a tu chat privado.
report-not-delivered = ⚠️ El informe no te ha llegado. Abre un chat privado conmigo y envía allí /report.
report-made = A fecha de { $time } ({ $zone })
report-runs = Turnos
report-alerts = Alertas de inyección
report-refusals = Negativas
report-pending = Tarjetas pendientes
report-decisions = Decisiones
report-usage = Tokens
report-timeline = Cronología
report-chart = { $days ->
    [one] Turnos por día, { $most } como máximo. Un día ámbar tuvo una inyección.
    *[other] Turnos cada { $days } días, { $most } como máximo. Una barra ámbar tuvo una inyección.
    }
report-nothing-yet = No ha habido actividad en estos días.
report-left-out = Entradas anteriores omitidas: { $count }. «butler report --json» las tiene todas.
report-in-group = en un grupo
report-in-terminal = en el terminal
report-exposed = leyó texto externo
report-proposed = { $count ->
    [one] propuso una tarjeta
    *[other] propuso { $count } tarjetas
    }
report-card = { $count ->
    [one] Un cambio
    *[other] { $count } cambios
    } para { $name }: { $tools }
report-expires = Válida hasta el { $time }
report-approved = Aprobado por { $name }
report-denied = Rechazado por { $name }
report-waiting = Pendiente de aprobación
report-undone = Deshecho por { $name }
report-granted = Permiso dado por { $name }
report-revoked = Permiso revocado por { $name }
report-approved-skill = Habilidad aprobada por { $name }
report-approved-tool = Herramienta MCP aprobada por { $name }
report-under-grant = Con un permiso
report-needed-no-card = No necesitó tarjeta
report-state-open = En curso
report-state-failed = Falló
report-state-stopped = Detenido
report-state-refused = Negativa
report-had-alerts = { $count ->
    [one] 1 inyección
    *[other] { $count } inyecciones
    }
report-alert = Inyección: { $source }
report-handled = Detectada por { $by }; { $action }
