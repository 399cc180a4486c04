//! The weather, at home or at a named place. The bot fetches it; this says what may be asked, and how it reads.

mod forecast;

use anyhow::{Result, ensure};
use butler_core::{
    Applied, Ask, Change, Chat, Command, Effect, Feature, Kind, Param, Permit, Post, Problem, Reader, Rich, Role, Text,
    Tool, say,
};
use serde::{Deserialize, Serialize};

pub use self::forecast::Forecast;

const LONGEST_PLACE: usize = 80;

/// A look-up for a place that a model named, or else for home.
#[derive(Serialize, Deserialize)]
pub struct Outlook {
    pub place: Text,
    is_home: bool,
}

impl Change for Outlook {
    fn effect(&self) -> Effect {
        if self.is_home { Effect::Fetch } else { Effect::Send }
    }

    fn describe(&self) -> Rich {
        say!("weather-ask", place = Rich::named(&self.place))
    }

    fn apply(&self, _: &Permit) -> Result<Applied<Self>> {
        Ok(Applied::Errand)
    }
}

/// The place set from the chat, or else the one in the settings.
pub fn home(db: &Reader, configured: Option<&str>) -> Result<Option<Text>> {
    let kept: Option<String> = db.value("SELECT place FROM weather_home", ())?;
    Ok(kept.as_deref().or(configured).map(|place| Text::line(Kind::Household, place)).filter(|place| !place.is_empty()))
}

pub fn feature(configured: Option<String>) -> Feature {
    #[derive(Deserialize)]
    struct Arguments {
        place: Option<String>,
    }
    let params = [Param::text("place", "omit for home")];
    let tool = Tool::changing("weather", "The week's forecast.", params, move |ask, Arguments { place }| {
        Ok(vec![
            match (place.filter(|place| !place.eq_ignore_ascii_case("home")), home(ask.db, configured.as_deref())?) {
                (Some(place), _) => Outlook { place: ask.line("place", &place, LONGEST_PLACE)?, is_home: false },
                (None, Some(place)) => Outlook { place, is_home: true },
                (None, None) => anyhow::bail!(Problem(say!("weather-no-home"))),
            },
        ])
    });
    let set_home = Command::new("home", |permit, ask, words| {
        ensure!(!words.is_empty(), Problem(say!("weather-no-home")));
        ask.member.must_be(Role::Adult)?;
        let place = ask.line("place", words, LONGEST_PLACE)?;
        permit.execute("INSERT OR REPLACE INTO weather_home VALUES (1, ?)", [place.as_str()])?;
        Post::plain(say!("weather-home-set", place = &place)).send(permit, ask.chat)?;
        request(permit, ask, "")
    });
    Feature {
        name: "weather",
        migrations: &[include_str!("schema.sql")],
        tools: vec![tool],
        commands: vec![Command::new("weather", request), set_home],
        ..Feature::default()
    }
}

fn request(permit: &Permit, ask: &Ask, words: &str) -> Result<()> {
    let place = (!words.is_empty()).then(|| ask.line("place", words, LONGEST_PLACE)).transpose()?;
    permit
        .execute("INSERT INTO weather_asks VALUES (NULL, ?, ?)", (ask.chat.id, place.as_ref().map(Text::as_str)))
        .map(drop)
}

/// A member's `/weather`, which waits in the store until the forecast is back.
pub struct Request {
    id: i64,
    chat: i64,
    pub place: Option<Text>,
}

impl Request {
    /// The terminal's requests are apart from Telegram's, because another process answers them.
    pub fn next(db: &Reader, at_terminal: bool) -> Result<Option<Self>> {
        let sql = "SELECT ask.id, chat, place FROM weather_asks ask JOIN chats ON chats.id = chat
                   WHERE (address = ?) = ? ORDER BY ask.id LIMIT 1";
        db.row(sql, (Chat::TERMINAL, at_terminal), |row| {
            let (id, chat, place): (_, _, Option<String>) = row.try_into()?;
            Ok(Self { id, chat, place: place.map(|place| Text::stored(Kind::Household, place)) })
        })
    }

    pub fn answer(&self, permit: &Permit, answer: Rich) -> Result<()> {
        permit.execute("DELETE FROM weather_asks WHERE id = ?", [self.id])?;
        Post::plain(answer).send(permit, Chat::load(permit, self.chat)?).map(drop)
    }
}
