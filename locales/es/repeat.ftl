# Model-translated from English.
repeat-secondly = { $count ->
    [1] cada segundo
   *[other] cada { $count } segundos
}
repeat-minutely = { $count ->
    [1] cada minuto
   *[other] cada { $count } minutos
}
repeat-hourly = { $count ->
    [1] cada hora
   *[other] cada { $count } horas
}
repeat-daily = { $count ->
    [1] cada día
   *[other] cada { $count } días
}
repeat-weekly = { $count ->
    [1] cada semana
   *[other] cada { $count } semanas
}
repeat-monthly = { $count ->
    [1] cada mes
   *[other] cada { $count } meses
}
repeat-yearly = { $count ->
    [1] cada año
   *[other] cada { $count } años
}
repeat-times = { $count ->
    [1] una vez
   *[other] { $count } veces
}
repeat-nth = { $number }{ $ending ->
   *[other] .º
}
repeat-workdays = de lunes a viernes
repeat-on-workdays = de lunes a viernes
repeat-on-workday = el { $place } día laborable
repeat-on = el { $days }
repeat-on-day = el { $days } día
repeat-if-day = si es el { $days } día
repeat-on-day-or-last = el { $day } día (o el último de un mes más corto)
repeat-on-year-day = el { $days } día del año
repeat-in-week = en la semana { $weeks } del año
repeat-in = en { $months }
repeat-at-hour = a la hora { $numbers }
repeat-at-minute = en el minuto { $numbers }
repeat-at-second = en el segundo { $numbers }
repeat-only = solo el { $place } de ellos
repeat-until = hasta el { $day }
repeat-and = { $others } y { $last }
repeat-last = último
repeat-nth-last = { $nth } por el final
repeat-nth-weekday = { $place } { $weekday }
