//! `/list`, `/lists`, `/add` and the buttons of a live list: a member's own acts, with no model and no card.

use anyhow::{Context, Result, ensure};
use butler_core::{Ask, Button, Change, Command, Permit, Post, Press, Pressed, Problem, Reader, Rich, Style, say};

use super::item::{Item, list_key};
use super::tools::additions;
use crate::board::{self, Board, PAGE, Page, View};
use crate::listing::and_more;
use crate::names::folded;
use crate::record::Record;

pub static BOARD: Board = Board { name: "list-page", draw };

/// The names under which a household may keep its shopping list.
const SHOPPING: [&str; 8] =
    ["shopping", "groceries", "grocery", "einkauf", "einkaufsliste", "compra", "compras", "lista de la compra"];
const MOST_AT_ONCE: usize = 200;
const MOST_LISTS: usize = 50;

pub fn commands() -> Vec<Command> {
    vec![
        Command::new("list", list),
        Command::new("lists", |permit, ask, _| choose(permit, ask)),
        Command::new("add", add),
    ]
}

pub fn presses() -> Vec<Press> {
    vec![
        Press::new("list-tick", |permit, _, pressed| tick(permit, pressed, true)),
        Press::new("list-untick", |permit, _, pressed| tick(permit, pressed, false)),
        Press::new("list-clear", |permit, _, pressed| {
            permit.execute("DELETE FROM list_items WHERE list_key = ? AND ticked", [pressed.argument])?;
            BOARD.redraw(permit, pressed.argument).map(|()| say!("list-cleared"))
        }),
        Press::new("list-open", |permit, ask, pressed| {
            BOARD.show(permit, ask.chat, pressed.argument, 0).map(|()| Rich::default())
        }),
        BOARD.paging(),
    ]
}

/// A ticked item keeps its place, so that nothing moves under another shopper's thumb.
fn draw(db: &Reader, view: &View) -> Result<Page> {
    let sql = "SELECT count(*), coalesce(sum(ticked), 0) FROM list_items WHERE list_key = ?";
    let (total, ticked): (i64, i64) = db.one(sql, [view.subject], |row| row.try_into())?;
    let items = Item::page(db, view.subject, view.skip)?;
    let Some((_, first)) = items.first() else {
        return Ok(Page { body: say!("list-empty"), total, ..Page::default() });
    };
    let mut body = say!("list-heading", list = Rich::named(&first.list), open = total - ticked);
    let mut buttons = Vec::new();
    for (id, item) in &items {
        let (mark, style, verb) =
            if item.ticked { ("✅ ", Style::Struck, "list-untick") } else { ("☐ ", Style::Data, "list-tick") };
        body = body.line(Rich::from(mark).styled(style, &board::line(&item.text)));
        buttons.push(Button::new(Rich::from(mark).append(board::label(&item.text)), verb, id));
    }
    buttons.extend((ticked > 0).then(|| Button::new(say!("list-clear", count = ticked), "list-clear", view.subject)));
    Ok(Page { body, buttons, total })
}

fn tick(permit: &Permit, pressed: &Pressed, ticked: bool) -> Result<Rich> {
    let id = pressed.argument.parse()?;
    let item = Item::load(permit, id)?.with_context(|| Problem(say!("removed-meanwhile")))?;
    let name = board::label(&item.text);
    Item { ticked, ..item }.save(permit, Some(id))?;
    Ok(if ticked { say!("list-ticked", item = name) } else { say!("list-unticked", item = name) })
}

fn keys(db: &Reader) -> Result<Vec<String>> {
    Ok(Item::lists(db)?.iter().map(|(name, _)| list_key(name.as_str())).collect())
}

/// The shopping list's name, as it is kept or else as the chat's language has it.
fn shopping(ask: &Ask) -> Result<String> {
    let keys = keys(ask.db)?;
    match SHOPPING.into_iter().find(|name| keys.iter().any(|key| key == name)) {
        Some(name) => Ok(name.to_owned()),
        None => Ok(say!("list-shopping").words(ask.chat.language(ask.db)?)),
    }
}

fn list(permit: &Permit, ask: &Ask, words: &str) -> Result<()> {
    let (keys, key) = (keys(ask.db)?, list_key(&if words.is_empty() { shopping(ask)? } else { words.to_owned() }));
    match keys.as_slice() {
        [only] if words.is_empty() => BOARD.show(permit, ask.chat, only, 0),
        _ if keys.is_empty() || keys.contains(&key) => BOARD.show(permit, ask.chat, &key, 0),
        _ => choose(permit, ask),
    }
}

fn choose(permit: &Permit, ask: &Ask) -> Result<()> {
    let lists = Item::lists(ask.db)?;
    ensure!(!lists.is_empty(), Problem(say!("list-empty")));
    let buttons = lists.iter().take(MOST_LISTS).map(|(name, open)| {
        vec![Button::new(board::label(name).own(format!(" ({open})")), "list-open", list_key(name.as_str()))]
    });
    let more = and_more(lists.len(), MOST_LISTS);
    Post::live(say!("list-which").line(more), buttons.collect()).send(permit, ask.chat).map(drop)
}

fn add(permit: &Permit, ask: &Ask, words: &str) -> Result<()> {
    let (list, items) = match named_list(words, &keys(ask.db)?) {
        Some((list, items)) => (list.to_owned(), split(items)),
        None => (shopping(ask)?, split(words)),
    };
    let last = items.last().with_context(|| Problem(say!("list-add-how")))?;
    ensure!(items.len() <= MOST_AT_ONCE, Problem(say!("list-too-many", most = MOST_AT_ONCE)));
    for edit in additions(ask, &list, &items)? {
        edit.apply(permit)?;
    }
    let place = Item::on(permit, &list)?.iter().position(|(_, item)| folded(item.text.as_str()) == folded(last));
    BOARD.show(permit, ask.chat, &list_key(&list), i64::try_from(place.unwrap_or(0))? / PAGE)
}

/// The list and the items in "hardware: nails", or in "nails to the hardware list".
fn named_list<'a>(words: &'a str, known: &[String]) -> Option<(&'a str, &'a str)> {
    let is_list = |name: &str| known.contains(&list_key(name)) || SHOPPING.contains(&list_key(name).as_str());
    let leading = words.split_once(':').filter(|(name, items)| {
        let is_heading = !name.contains([',', '\n']) && items.chars().next().is_none_or(char::is_whitespace);
        !name.trim().is_empty() && (is_heading || is_list(name))
    });
    let trailing = words.rsplit_once(" to ").filter(|(_, name)| is_list(name) || name.ends_with(" list"));
    leading.or(trailing.map(|(items, name)| (name.trim_start_matches("the "), items)))
}

/// Items are parted by lines, semicolons and commas, but for a comma inside a number or brackets.
fn split(words: &str) -> Vec<String> {
    let (mut items, mut item, mut chars) = (Vec::new(), String::new(), words.chars().peekable());
    while let Some(c) = chars.next() {
        let in_number = item.ends_with(|c: char| c.is_ascii_digit()) && chars.peek().is_some_and(char::is_ascii_digit);
        let in_brackets = item.rfind('(') > item.rfind(')');
        match c {
            ',' if in_number || in_brackets => item.push(c),
            ',' | ';' | '\n' | '，' | '、' => items.push(std::mem::take(&mut item)),
            _ => item.push(c),
        }
    }
    let bare = |item: &String| item.trim().trim_start_matches("- ").trim_start_matches(['•', '*', '☐', ' ']).to_owned();
    items.iter().chain([&item]).map(bare).filter(|item| !item.is_empty()).collect()
}
