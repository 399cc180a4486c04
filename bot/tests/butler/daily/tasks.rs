//! Chores and `/tasks`.

use serde_json::json;

use super::{command, propose};
use crate::home::{Home, OWNER};

#[test]
fn a_chore_passes_round_its_rota_once_however_many_tap_and_can_be_taken_back() {
    let home = Home::running();
    home.admit(7, "child");
    let card =
        propose(&home, "task_add", json!({"title": "Bins", "repeat": "every monday", "who": ["user7", "me", "Mia"]}));
    assert!(
        card.text.contains("Bins, due Monday 7 January 2030 · every ") && card.text.ends_with("User7, then Ann, Mia")
    );
    home.tap(&card, "Approve");
    let (ann, tom) = (command(&home, OWNER, "/tasks"), command(&home, 7, "/tasks"));
    home.tap_as(7, &tom, "☐ Bins");
    let after = home.tap(&ann, "☐ Bins");
    assert!(after.text.contains("due Monday 14 January 2030"), "{}", after.text);
    assert!(after.text.ends_with("Ann, then Mia, User7\n\n✅ Bins, done by User7"), "{}", after.text);
    assert_eq!(home.tap(&after, "✅ Bins").text, ann.text);
}

#[test]
fn a_chore_repeats_from_its_due_date_or_from_the_day_that_it_is_done() {
    for (from_done, next) in [(false, "Friday 18 January 2030"), (true, "Tuesday 15 January 2030")] {
        let home = Home::running();
        let chore = json!({"title": "Descale", "due": "tuesday", "repeat": "every 10 days", "from_done": from_done});
        home.tap(&propose(&home, "task_add", chore), "Approve");
        let card = propose(&home, "task_change", json!({"task": "descale", "done": true}));
        assert!(card.text.contains(&format!("→ Descale, due {next}")), "{}", card.text);
    }
}
