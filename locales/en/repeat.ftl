repeat-secondly = { $count ->
    [1] every second
   *[other] every { $count } seconds
}
repeat-minutely = { $count ->
    [1] every minute
   *[other] every { $count } minutes
}
repeat-hourly = { $count ->
    [1] every hour
   *[other] every { $count } hours
}
repeat-daily = { $count ->
    [1] every day
   *[other] every { $count } days
}
repeat-weekly = { $count ->
    [1] every week
   *[other] every { $count } weeks
}
repeat-monthly = { $count ->
    [1] every month
   *[other] every { $count } months
}
repeat-yearly = { $count ->
    [1] every year
   *[other] every { $count } years
}
repeat-times = { $count ->
    [1] once
   *[other] { $count } times
}
repeat-nth = { $number }{ $ending ->
    [one] st
    [two] nd
    [few] rd
   *[other] th
}
repeat-workdays = every weekday
repeat-on-workdays = on weekdays
repeat-on-workday = on the { $place } weekday
repeat-on = on { $days }
repeat-on-day = on the { $days } day
repeat-if-day = if it is the { $days } day
repeat-on-day-or-last = on the { $day } (or the last day of a shorter month)
repeat-on-year-day = on the { $days } day of the year
repeat-in-week = in the { $weeks } week of the year
repeat-in = in { $months }
repeat-at-hour = at hour { $numbers }
repeat-at-minute = at minute { $numbers }
repeat-at-second = at second { $numbers }
repeat-only = only the { $place } of these
repeat-until = until { $day }
repeat-and = { $others } and { $last }
repeat-last = last
repeat-nth-last = { $nth } to last
repeat-nth-weekday = the { $place } { $weekday }
