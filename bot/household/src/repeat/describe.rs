//! A repeat rule in the member's language, with none of its parts left out.

use butler_core::{Rich, say};
use butler_ical::Rule;
use jiff::civil::{Date, Weekday};

use crate::when::{show_day, show_month, show_weekday};

const WEEKDAYS: [&str; 7] = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];
const UNITS: [&str; 7] = ["SECONDLY", "MINUTELY", "HOURLY", "DAILY", "WEEKLY", "MONTHLY", "YEARLY"];

/// Such as "every 2 weeks on Thursday, until Sunday 30 June 2030".
pub fn describe(rule: &Rule) -> Rich {
    let text = rule.to_string();
    let part = |name: &str| text.split(';').find_map(|part| part.strip_prefix(name)?.strip_prefix('='));
    let numbers = |name| part(name).into_iter().flat_map(|list| list.split(',')).filter_map(|n| n.parse::<i16>().ok());
    let number = |name| part(name).and_then(|number| number.parse::<u32>().ok());
    let unit = UNITS.into_iter().find(|unit| part("FREQ") == Some(unit)).unwrap_or("DAILY");
    let interval = number("INTERVAL").unwrap_or(1);

    let mut words = vec![say!(&format!("repeat-{}", unit.to_lowercase()), count = interval)];
    let mut positions = listed(numbers("BYSETPOS").map(place));
    match part("BYDAY") {
        Some("MO,TU,WE,TH,FR") => match positions.take() {
            Some(place) => words.push(say!("repeat-on-workday", place = place)),
            None if interval == 1 && matches!(unit, "DAILY" | "WEEKLY") => words = vec![say!("repeat-workdays")],
            None => words.push(say!("repeat-on-workdays")),
        },
        days => {
            let days = listed(days.into_iter().flat_map(|days| days.split(',')).filter_map(weekday));
            words.extend(days.map(|days| say!("repeat-on", days = days)));
        }
    }
    let month_days = listed(numbers("BYMONTHDAY").map(place));
    match (part("BYMONTHDAY"), part("BYSETPOS"), numbers("BYMONTHDAY").max()) {
        (Some("28,29" | "28,29,30"), Some("-1"), Some(day)) if part("BYDAY").is_none() => {
            words.push(say!("repeat-on-day-or-last", day = place(day)));
            positions = None;
        }
        _ if part("BYDAY").is_some() => words.extend(month_days.map(|days| say!("repeat-if-day", days = days))),
        _ => words.extend(month_days.map(|days| say!("repeat-on-day", days = days))),
    }
    words.extend(listed(numbers("BYYEARDAY").map(place)).map(|days| say!("repeat-on-year-day", days = days)));
    words.extend(listed(numbers("BYWEEKNO").map(place)).map(|weeks| say!("repeat-in-week", weeks = weeks)));
    let months = listed(numbers("BYMONTH").map(|month| show_month(month as i8)));
    words.extend(months.map(|months| say!("repeat-in", months = months)));
    for (name, key) in
        [("BYHOUR", "repeat-at-hour"), ("BYMINUTE", "repeat-at-minute"), ("BYSECOND", "repeat-at-second")]
    {
        words.extend(listed(numbers(name).map(|n| n.to_string().into())).map(|numbers| say!(key, numbers = numbers)));
    }

    let until = part("UNTIL").and_then(|until| until.get(..8)?.parse::<Date>().ok());
    let limits = [
        positions.map(|place| say!("repeat-only", place = place)),
        number("COUNT").map(|count| say!("repeat-times", count = count)),
        until.map(|day| say!("repeat-until", day = show_day(day))),
    ];
    Rich::joined(", ", [Rich::joined(" ", words)].into_iter().chain(limits.into_iter().flatten()))
}

fn listed(items: impl Iterator<Item = Rich>) -> Option<Rich> {
    let mut items: Vec<_> = items.collect();
    let last = items.pop()?;
    Some(if items.is_empty() { last } else { say!("repeat-and", others = Rich::joined(", ", items), last = last) })
}

fn place(number: i16) -> Rich {
    let ending = match (number.abs() % 100, number.abs() % 10) {
        (11..=13, _) => "other",
        (_, 1) => "one",
        (_, 2) => "two",
        (_, 3) => "few",
        _ => "other",
    };
    let nth = say!("repeat-nth", number = number.abs(), ending = ending);
    match number {
        -1 => say!("repeat-last"),
        ..0 => say!("repeat-nth-last", nth = nth),
        _ => nth,
    }
}

/// `TH` or `-1FR`.
fn weekday(code: &str) -> Option<Rich> {
    let (offset, number) = (0..).zip(WEEKDAYS).find_map(|(offset, day)| Some((offset, code.strip_suffix(day)?)))?;
    let day = show_weekday(Weekday::from_monday_zero_offset(offset).ok()?);
    Some(match number.parse() {
        Ok(number) => say!("repeat-nth-weekday", place = place(number), weekday = day),
        Err(_) => day,
    })
}

#[cfg(test)]
mod tests {
    use butler_core::Language::{self, English, German, Spanish};

    #[track_caller]
    fn check(rule: &str, language: Language, expected: &str) {
        assert_eq!(super::describe(&rule.parse().unwrap()).words(language), expected);
    }

    #[test]
    fn every_part_of_a_rule_is_said() {
        check("daily", English, "every day");
        check("weekdays", English, "every weekday");
        check(
            "FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,WE,FR;COUNT=9",
            English,
            "every 2 weeks on Monday, Wednesday and Friday, 9 times",
        );
        check(
            "FREQ=MONTHLY;BYDAY=-1FR;UNTIL=20300630",
            English,
            "every month on the last Friday, until Sunday 30 June 2030",
        );
        check("FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-2", English, "every month on the 2nd to last weekday");
        check(
            "FREQ=MONTHLY;BYMONTHDAY=28,29,30;BYSETPOS=-1",
            English,
            "every month on the 30th (or the last day of a shorter month)",
        );
        check(
            "FREQ=YEARLY;BYMONTH=3;BYMONTHDAY=11,23;BYHOUR=9",
            English,
            "every year on the 11th and 23rd day in March at hour 9",
        );
        check("FREQ=MONTHLY;BYDAY=1MO", German, "jeden Monat am 1. Montag");
        check("every other thursday", Spanish, "cada 2 semanas el jueves");
    }
}
