command-status = Qué funciona y qué no
part-model = Modelo { $name }
part-search = Búsqueda web
part-worker = Lector web
part-calendar = Calendario { $name }
part-sheet = Hoja { $name }
part-mcp = Servidor MCP { $name }
part-disk = Disco
part-backup = Copia nocturna
span-moment = menos de un minuto
span-minutes = { $count ->
    [one] un minuto
    *[other] { $count } minutos
    }
span-hours = { $count } horas
span-days = { $count } días
health-broken = Hay un problema: { $part }
health-what-next = Te avisaré cuando vuelva a funcionar. Para saber más, ejecuta «butler doctor» donde estoy instalado.
health-recovered = { $part } vuelve a funcionar
health-lasted = El problema duró { $time }.
health-disk-low = Solo quedan { $free } MB libres. Borra algo de ese disco hasta que haya al menos { $needed } MB.
health-no-worker = Falta el programa research-worker, así que no puedo leer la web ni documentos. Instálalo junto al programa butler.
status-heading = { $failing ->
    [0] Ningún problema conocido
    [one] Un problema
    *[other] { $failing } problemas
    }
status-worked = funcionó hace { $time }
status-untried = sin usar desde que arranqué
status-failing = falla desde hace { $time }
status-missing = falta
status-free = { $free } MB libres
status-footer = Butler { $version }, en marcha desde hace { $time }.
model-too-long = La conversación no cabe en el contexto del modelo. /new empieza una nueva; el contexto debe ser de al menos 8.000 tokens.
model-no-credit = La cuenta del proveedor del modelo se ha quedado sin saldo o sin cuota: recárgala allí.
