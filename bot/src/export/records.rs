//! The household's tables, each as a JSON array with one object a line.

use std::io::Write;

use anyhow::Result;
use butler_core::Reader;

use crate::backup::Archive;

/// Each file's name, the arguments of `json_object` for one of its objects, and where they come from.
const RECORDS: [(&str, &str, &str); 17] = [
    (
        "members",
        "'id', id, 'name', name, 'role', role, 'joined', strftime('%FT%TZ', joined, 'unixepoch'), 'language', language,
         'zone', zone, 'may_research', json(iif(may_research, 'true', 'false'))",
        "members ORDER BY joined, id",
    ),
    ("groups", "'id', address, 'title', title, 'language', language", "groups ORDER BY id"),
    (
        "chats",
        "'id', chats.id, 'butler', name, 'with', address, 'topic', nullif(topic, 0), 'model', model,
         'quiet_hours', json(hours), 'summary', nullif(text, '')",
        "chats JOIN butlers ON butlers.id = butler LEFT JOIN chat_models ON chat_models.chat = chats.id
         LEFT JOIN quiet_hours ON quiet_hours.chat = chats.id LEFT JOIN summaries ON summaries.chat = chats.id
         ORDER BY chats.id",
    ),
    (
        "memories",
        "'fact', fact, 'author', author, 'private', json(iif(private, 'true', 'false')), 'day', json(day)",
        "memories ORDER BY id",
    ),
    (
        "tasks",
        "'id', id, 'title', title, 'due', json(due), 'done', json(iif(done, 'true', 'false')),
         'rota', json((SELECT json_group_array(value ->> '$.name.text') FROM json_each(rota))), 'repeat', json(repeat)",
        "tasks ORDER BY id",
    ),
    (
        "tasks-done",
        "'task', task_id, 'title', task ->> '$.title.text', 'member', member, 'time', strftime('%FT%TZ', at, 'unixepoch')",
        "deeds ORDER BY id",
    ),
    ("lists", "'list', list, 'item', text, 'ticked', json(iif(ticked, 'true', 'false'))", "list_items ORDER BY list_key, id"),
    (
        "reminders",
        "'text', text, 'set_by', setter, 'chat', chat, 'due', strftime('%FT%TZ', due, 'unixepoch'),
         'last_sent', strftime('%FT%TZ', rung, 'unixepoch'), 'repeat', timing -> 'series', 'nags', json(iif(nag, 'true', 'false'))",
        "reminders ORDER BY id",
    ),
    (
        "jobs",
        "'task', job ->> '$.task.text', 'question', job ->> '$.question.text', 'owner', owner, 'chat', chat,
         'due', strftime('%FT%TZ', due, 'unixepoch'), 'repeat', job -> '$.timing.series'",
        "jobs ORDER BY id",
    ),
    ("briefs", "'chat', chat, 'edition', json(edition), 'time', json(time)", "briefs"),
    ("weather", "'home', place", "weather_home"),
    ("grants", "'scope', scope, 'member', member, 'made', strftime('%FT%TZ', made, 'unixepoch')", "grants"),
    ("approved-skills", "'name', name, 'text', text", "approved_skills"),
    ("blocked-sites", "'host', host", "blocked_sites"),
    (
        "usage",
        "'day', day, 'model', model, 'calls', calls, 'input', input, 'cached', cached, 'output', output",
        "usage",
    ),
    (
        "cards",
        "'card', post, 'chat', chat, 'state', state, 'proposed_by', body ->> 'proposer',
         'decided_by', body ->> '$.decided_by.text', 'changes',
         json((SELECT json_group_array(json_object('tool', value ->> 'tool', 'change', value -> 'change'))
               FROM json_each(body, '$.items')))",
        "cards ORDER BY post",
    ),
    (
        "uploads",
        "'id', id, 'chat', chat, 'time', strftime('%FT%TZ', received, 'unixepoch'), 'name', about ->> 'name', 'text', text",
        "uploads ORDER BY id",
    ),
];

pub fn write(db: &Reader, archive: &mut Archive) -> Result<()> {
    for (name, fields, from) in RECORDS {
        let (mut file, mut joint) = (archive.create(&format!("{name}.json"))?, "");
        file.write_all(b"[")?;
        db.each(&format!("SELECT json_object({fields}) FROM {from}"), (), |row| {
            write!(file, "{joint}\n{}", row.get_ref(0)?.as_str()?)?;
            joint = ",";
            Ok(())
        })?;
        file.write_all(b"\n]\n").and_then(|()| file.flush())?;
    }
    Ok(())
}
