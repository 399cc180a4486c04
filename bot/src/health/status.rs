//! `/status`: how each part fared when it was last used. It asks no model and no service.

use anyhow::Result;
use butler_core::{Command, Post, Reader, Rich, Role, say};
use jiff::Timestamp;

use super::machine::Room;
use super::trouble::span;
use super::{Part, Trouble, last_worked};
use crate::research::worker;

pub fn command(parts: Vec<Part>) -> Command {
    let started = Timestamp::now();
    Command::new("status", move |permit, ask, _| {
        // A reason can name a host, an account or a folder.
        let with_reasons = ask.member.role == Role::Owner && !ask.chat.is_group();
        let (mut lines, mut failing) = (Vec::new(), 0);
        for part in &parts {
            let (mark, words) = match standing(permit, part)? {
                Standing::Fine(words) => ("✓ ", words),
                Standing::Untried => ("– ", say!("status-untried")),
                Standing::Failing(words, why) => {
                    failing += 1;
                    ("⚠️ ", if with_reasons { words.line(why) } else { words })
                }
            };
            lines.push(Rich::from(mark).append(part.show()).own(": ").append(words));
        }
        let running = span(permit.now().as_second() - started.as_second());
        let body = Rich::marked(say!("status-heading", failing = failing)).line(Rich::lines(lines)).paragraph(say!(
            "status-footer",
            version = env!("CARGO_PKG_VERSION"),
            time = running
        ));
        Post::plain(body).send(permit, ask.chat).map(drop)
    })
}

enum Standing {
    Fine(Rich),
    /// Nothing is known of it, which must not look like health.
    Untried,
    /// With the reason.
    Failing(Rich, Rich),
}

fn standing(db: &Reader, part: &Part) -> Result<Standing> {
    if *part == Part::Disk {
        let room = Room::in_home(db.home())?;
        let free = say!("status-free", free = room.free);
        return Ok(room.shortage().map_or(Standing::Fine(free.clone()), |why| Standing::Failing(free, why)));
    }
    let worked = last_worked().get(&part.key()).copied();
    Ok(match (Trouble::of(db, part)?, worked) {
        (Some(trouble), _) => Standing::Failing(say!("status-failing", time = trouble.age(db)), trouble.why),
        _ if *part == Part::Worker && !worker::program().is_file() => {
            Standing::Failing(say!("status-missing"), say!("health-no-worker"))
        }
        (None, Some(time)) => {
            Standing::Fine(say!("status-worked", time = span(db.now().as_second() - time.as_second())))
        }
        (None, None) => Standing::Untried,
    })
}
