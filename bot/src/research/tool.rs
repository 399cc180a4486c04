//! The `research` tool: a public question, and the links that a member gave for it.

use anyhow::{Result, ensure};
use butler_core::conversation::Turn;
use butler_core::{Applied, Ask, Change, Effect, Feature, Kind, Param, Permit, Problem, Rich, Text, Tool, say};
use research_protocol::pipe::MAX_URL;
use serde::{Deserialize, Serialize};
use url::Url;

const LONGEST_QUESTION: usize = 1_000;
const MOST_LINKS: usize = 5;
/// How many turns back a member's link can still be asked about.
const LINKS_LAST: i64 = 12;

#[derive(Serialize, Deserialize)]
pub struct Question {
    pub text: Text,
    pub links: Vec<Text>,
}

impl Change for Question {
    fn effect(&self) -> Effect {
        Effect::Send
    }

    fn describe(&self) -> Rich {
        let question = say!("research-ask", question = Rich::named(&self.text));
        self.links.iter().fold(question, |shown, link| shown.line(say!("research-read", link = Rich::verbatim(link))))
    }

    fn apply(&self, _: &Permit) -> Result<Applied<Self>> {
        Ok(Applied::Errand)
    }
}

pub fn feature() -> Feature {
    #[derive(Deserialize)]
    struct Arguments {
        question: String,
    }
    let description =
        "Look something up on the web, or read a link. The question is public: leave out private details.";
    let research = Tool::changing(
        "research",
        description,
        [Param::text("question", "").required()],
        |ask, Arguments { question }| {
            ensure!(ask.member.may_research, Problem::new("An owner has turned research off for this member."));
            let text = ask.line("question", &question, LONGEST_QUESTION)?;
            Ok(vec![Question { links: given_links(ask, text.as_str())?, text }])
        },
    );
    Feature { tools: vec![research], ..Feature::default() }
}

/// The links in this message, and those from earlier ones that the question repeats. They are taken
/// from the member's words and never from the model's, so a model cannot add to one.
fn given_links(ask: &Ask, question: &str) -> Result<Vec<Text>> {
    let (mut given, mut wanted) = (links(ask.words), links(question));
    if given.iter().any(|link| wanted.contains(link)) {
        given.retain(|link| wanted.contains(link));
    }
    wanted.retain(|link| !given.contains(link));
    let newest = if wanted.is_empty() { 0 } else { Turn::latest(ask.db, ask.chat)?.map_or(0, |turn| turn.number) };
    for number in (1..=newest).rev().take(LINKS_LAST as usize) {
        let earlier = Turn::numbered(ask.db, ask.chat, number)?.map(|turn| links(&turn.words())).unwrap_or_default();
        given.extend(wanted.extract_if(.., |link| earlier.contains(link)));
    }
    Ok(given.iter().take(MOST_LINKS).map(|link| Text::stored(Kind::Member, link.to_string())).collect())
}

fn links(text: &str) -> Vec<Url> {
    let link = |word: &str| {
        let start = ["https://", "http://", "www."].iter().find_map(|start| word.to_ascii_lowercase().find(start))?;
        let mut link =
            word.get(start..)?.trim_end_matches(['.', ',', ';', ':', '!', '?', '>', ']', '"', '\'', '”', '’']);
        if !link.contains('(') {
            link = link.trim_end_matches(')');
        }
        let url = Url::parse(&if link.contains("://") { link.to_owned() } else { format!("https://{link}") }).ok()?;
        (url.as_str().len() <= MAX_URL).then_some(url)
    };
    text.split_whitespace().filter_map(link).collect()
}
