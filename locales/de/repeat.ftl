# Model-translated from English.
repeat-secondly = { $count ->
    [1] jede Sekunde
   *[other] alle { $count } Sekunden
}
repeat-minutely = { $count ->
    [1] jede Minute
   *[other] alle { $count } Minuten
}
repeat-hourly = { $count ->
    [1] jede Stunde
   *[other] alle { $count } Stunden
}
repeat-daily = { $count ->
    [1] jeden Tag
   *[other] alle { $count } Tage
}
repeat-weekly = { $count ->
    [1] jede Woche
   *[other] alle { $count } Wochen
}
repeat-monthly = { $count ->
    [1] jeden Monat
   *[other] alle { $count } Monate
}
repeat-yearly = { $count ->
    [1] jedes Jahr
   *[other] alle { $count } Jahre
}
repeat-times = { $count ->
    [1] einmal
   *[other] { $count }-mal
}
repeat-nth = { $number }{ $ending ->
   *[other] .
}
repeat-workdays = montags bis freitags
repeat-on-workdays = montags bis freitags
repeat-on-workday = am { $place } Wochentag
repeat-on = am { $days }
repeat-on-day = am { $days } Tag
repeat-if-day = sofern es am { $days } Tag ist
repeat-on-day-or-last = am { $day } (in kürzeren Monaten am letzten Tag)
repeat-on-year-day = am { $days } Tag des Jahres
repeat-in-week = in der { $weeks } Woche des Jahres
repeat-in = im { $months }
repeat-at-hour = zur Stunde { $numbers }
repeat-at-minute = zur Minute { $numbers }
repeat-at-second = zur Sekunde { $numbers }
repeat-only = davon nur am { $place }
repeat-until = bis { $day }
repeat-and = { $others } und { $last }
repeat-last = letzten
repeat-nth-last = { $nth } letzten
repeat-nth-weekday = { $place } { $weekday }
