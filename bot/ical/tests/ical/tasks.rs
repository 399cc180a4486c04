//! Tasks.

use butler_ical::{Object, TaskChange};
use jiff::civil::date;

use crate::{berlin, calendar, now};

#[test]
fn ticking_a_repeating_task_advances_it_until_its_last_date() {
    let text = calendar("", &["DTSTART;VALUE=DATE:20270302|DUE;VALUE=DATE:20270302|RRULE:FREQ=WEEKLY;COUNT=4"]);
    let mut bins = Object::parse(&text.replace("VEVENT", "VTODO")).unwrap();
    for (today, due, done) in [("2027-03-01", 9, false), ("2027-03-17", 23, false), ("2027-03-23", 23, true)] {
        bins = bins.change_task(&TaskChange { done: Some(true), ..TaskChange::default() }, &berlin(today)).unwrap();
        let task = bins.task(now().time_zone()).unwrap();
        assert_eq!((task.due, task.done), (Some(date(2027, 3, due).into()), done));
    }
}

#[test]
fn a_patched_task_keeps_the_rest_and_stays_valid() {
    let text =
        calendar("", &["DTSTART:20270310T090000Z|PRIORITY:1|COMPLETED:20270101T000000Z"]).replace("VEVENT", "VTODO");
    let change = TaskChange { due: Some(Some(date(2027, 3, 5).into())), done: Some(false), ..TaskChange::default() };
    let task = Object::parse(&text).unwrap().change_task(&change, &now()).unwrap();
    let fields = ["DTSTART", "DUE", "PRIORITY", "COMPLETED", "SEQUENCE"].map(|name| task.main().text(name));
    assert_eq!(fields, ["20270305", "20270305", "1", "", "1"]);
}
