//! Parses HTML within limits that keep the time linear in its size.
//!
//! html5ever's own tokenizer is quadratic in a tag's attributes and cannot be stopped inside a tag,
//! so html5gum's feeds its tree builder instead.

use std::cell::Cell;

use ego_tree::NodeId;
use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{Doctype, Tag, TagKind, Token, TokenSink, TokenSinkResult};
use html5ever::tree_builder::{Tracer, TreeBuilder, TreeBuilderOpts, TreeSink};
use html5ever::{Attribute, QualName, ns};
use html5gum::emitters::callback::{Callback, CallbackEmitter, CallbackEvent};
use html5gum::{Emitter, ForwardingEmitter, Span, State, Tokenizer};
use scraper::{Html, HtmlTreeSink};

/// The tree builder may walk every open element for each tag. Browsers stop nesting here too.
const MAX_DEPTH: usize = 512;
const MAX_ATTRIBUTES: usize = 256;
const MAX_NODES: usize = 400_000;
/// The tags of a page times their depth, which is what the tree builder's time follows.
const MAX_STEPS: usize = 20_000_000;
/// Attributes that hold geometry or addresses: long, and never prose.
const NOT_PROSE: [&str; 6] = ["d", "points", "srcset", "sizes", "data-srcset", "viewbox"];

pub struct Tree {
    pub html: Html,
    /// Comments and attribute values: never shown, but a place to plant an order.
    pub asides: Vec<String>,
}

pub fn parse(source: &str) -> Result<Tree, String> {
    let options = TreeBuilderOpts { scripting_enabled: false, ..Default::default() };
    let builder = TreeBuilder::new(HtmlTreeSink::new(Html::new_document()), options);
    let mut asides = Vec::new();
    let feeder = Feeder { builder: &builder, asides: &mut asides, tag: None, attribute: None, state: None, steps: 0 };
    if let Some(Ok(why)) = Tokenizer::new_with_emitter(source, Bridge(CallbackEmitter::new(feeder))).next() {
        return Err(why.into());
    }
    let _ = builder.process_token(Token::EOFToken, 0);
    builder.end();
    Ok(Tree { html: builder.sink.finish(), asides })
}

type Refusal = &'static str;

struct Feeder<'a> {
    builder: &'a TreeBuilder<NodeId, HtmlTreeSink>,
    asides: &'a mut Vec<String>,
    tag: Option<Tag>,
    /// Where the coming value belongs in `tag`; nowhere if the attribute is not kept.
    attribute: Option<usize>,
    /// What the tree builder wants the tokenizer to do next, such as read a script.
    state: Option<State>,
    steps: usize,
}

impl Callback<Refusal, ()> for Feeder<'_> {
    fn handle_event(&mut self, event: CallbackEvent<'_>, _: Span<()>) -> Option<Refusal> {
        let text = String::from_utf8_lossy;
        let tag = |kind, name| Tag {
            kind,
            name: text(name).into(),
            self_closing: false,
            attrs: Vec::new(),
            had_duplicate_attributes: false,
        };
        match event {
            CallbackEvent::OpenStartTag { name } => self.tag = Some(tag(TagKind::StartTag, name)),
            CallbackEvent::AttributeName { name } => {
                self.attribute = None;
                let (attributes, name) = (&mut self.tag.as_mut()?.attrs, text(name));
                if attributes.len() == MAX_ATTRIBUTES {
                    return Some("a tag has too many attributes");
                }
                if !NOT_PROSE.contains(&&*name) && attributes.iter().all(|known| *known.name.local != *name) {
                    self.attribute = Some(attributes.len());
                    attributes.push(Attribute { name: QualName::new(None, ns!(), name.into()), value: "".into() });
                }
            }
            CallbackEvent::AttributeValue { value } => {
                let attribute = self.tag.as_mut()?.attrs.get_mut(self.attribute?)?;
                attribute.value.push_slice(&text(value));
                let has_words = value.len() > 11 && (value.contains(&b' ') || !value.is_ascii());
                if has_words && &*attribute.name.local != "class" {
                    self.asides.push(attribute.value.to_string());
                }
            }
            CallbackEvent::CloseStartTag { self_closing } => {
                let tag = Tag { self_closing, ..self.tag.take()? };
                return self.feed(Token::TagToken(tag));
            }
            CallbackEvent::EndTag { name } => return self.feed(Token::TagToken(tag(TagKind::EndTag, name))),
            CallbackEvent::String { value } => return self.feed(Token::CharacterTokens((*text(value)).into())),
            CallbackEvent::Comment { value } | CallbackEvent::ProcessingInstruction { data: value, .. } => {
                self.asides.push(text(value).into_owned());
            }
            CallbackEvent::Doctype { name, force_quirks, .. } => {
                let name = Some((*text(name)).into());
                return self.feed(Token::DoctypeToken(Doctype { name, force_quirks, ..Doctype::default() }));
            }
            CallbackEvent::Error(_) => {}
        }
        None
    }
}

impl Feeder<'_> {
    fn feed(&mut self, token: Token) -> Option<Refusal> {
        self.state = match self.builder.process_token(token, 0) {
            TokenSinkResult::Plaintext => Some(State::PlainText),
            TokenSinkResult::RawData(RawKind::Rcdata) => Some(State::RcData),
            TokenSinkResult::RawData(RawKind::Rawtext) => Some(State::RawText),
            TokenSinkResult::RawData(_) => Some(State::ScriptData),
            _ => None,
        };
        let depth = Depth(Cell::new(0));
        self.builder.trace_handles(&depth);
        self.steps += depth.0.get();
        if depth.0.get() > MAX_DEPTH {
            return Some("its tags are nested too deeply");
        }
        let nodes = self.builder.sink.0.borrow().tree.values().len();
        (nodes > MAX_NODES || self.steps > MAX_STEPS).then_some("it has too many tags")
    }
}

/// Counts the tree builder's open elements, which it shows in no other way.
struct Depth(Cell<usize>);

impl Tracer for Depth {
    type Handle = NodeId;

    fn trace_handle(&self, _: &NodeId) {
        self.0.set(self.0.get() + 1);
    }
}

/// Carries the tree builder's answers back to the tokenizer.
struct Bridge<'a>(CallbackEmitter<Feeder<'a>, Refusal>);

impl ForwardingEmitter for Bridge<'_> {
    type Token = Refusal;

    fn inner(&mut self) -> &mut impl Emitter<Token = Refusal> {
        &mut self.0
    }

    fn should_emit_errors(&mut self) -> bool {
        false
    }

    fn emit_current_tag(&mut self) -> Option<State> {
        let _ = self.0.emit_current_tag();
        self.0.callback_mut().state.take()
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&mut self) -> bool {
        self.0.callback_mut().builder.adjusted_current_node_present_but_not_in_html_namespace()
    }
}
