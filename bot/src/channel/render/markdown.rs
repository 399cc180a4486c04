//! A model's Markdown as styled characters. Nothing that it wrote is lost, and nothing is a link.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::{Form, Glyph, Look, plain, push};

/// Deeper lists are not indented further, so that nesting cannot multiply the text.
const DEEPEST: usize = 6;
const WIDEST_COLUMN: usize = 40;

pub(super) fn render(source: &str, out: &mut Vec<Glyph>) {
    let mut writer = Writer { source, ..Writer::default() };
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    for (event, range) in Parser::new_ext(source, options).into_offset_iter() {
        writer.take(event, range);
    }
    writer.keep_skipped(source.len());
    // A reply of nothing but markup, such as "#", is still a reply.
    if super::trimmed(&writer.out).is_empty() {
        writer.write(source);
    }
    out.extend_from_slice(super::trimmed(&writer.out));
}

#[derive(Default)]
struct Writer<'a> {
    source: &'a str,
    /// How much of the source has been dealt with.
    read: usize,
    out: Vec<Glyph>,
    look: Look,
    /// For each open element: the look outside it, where its text began, and what closes it.
    open: Vec<(Look, usize, String)>,
    /// The first and the next number of each open list, or `None` for bullets.
    lists: Vec<Option<(u64, u64)>>,
    /// Where the newest list item's text begins.
    item_start: usize,
    table: Vec<Vec<String>>,
}

impl Writer<'_> {
    fn take(&mut self, event: Event, range: Range<usize>) {
        match event {
            Event::Start(_) => self.keep_skipped(range.start),
            // `start` has taken their address, title or label.
            Event::End(TagEnd::Link | TagEnd::Image) => self.read = range.end,
            Event::End(TagEnd::TableRow) => {
                let surplus = self.skipped(range.end).map(|cells| cells.trim_matches(['|', ' ']).to_owned());
                self.table.last_mut().into_iter().for_each(|row| row.extend(surplus.clone()));
            }
            Event::End(_) => self.keep_skipped(range.end),
            _ => {
                self.keep_skipped(range.start);
                self.read = self.read.max(range.end);
            }
        }
        match event {
            Event::Start(tag) => self.start(tag, range),
            Event::End(tag) => self.end(tag),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => self.write(&text),
            Event::Code(code) => push(
                &mut self.out,
                &code,
                &Look { form: Form::Code, quoted: self.look.quoted, ..Look::default() },
                false,
            ),
            Event::SoftBreak | Event::HardBreak => self.write("\n"),
            Event::Rule => {
                self.gap(2);
                self.write("———");
            }
            _ => {}
        }
    }

    /// What the parser has passed over up to `end`, unless that is all markup. It has no event for a link's
    /// definition, nor for a cell that lacks a heading.
    fn skipped(&mut self, end: usize) -> Option<String> {
        let skipped = self.source.get(self.read..end)?;
        self.read = end;
        let is_text = skipped.contains(|char: char| !char.is_ascii_punctuation() && !char.is_whitespace());
        let lines = skipped.lines().map(|line| line.trim_start_matches([' ', '>']).trim());
        is_text.then(|| lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n"))
    }

    fn keep_skipped(&mut self, end: usize) {
        if let Some(text) = self.skipped(end) {
            self.gap(1);
            self.write(&(text + "\n"));
        }
    }

    fn start(&mut self, tag: Tag, range: Range<usize>) {
        let (outer, mut closing) = (self.look.clone(), String::new());
        match tag {
            Tag::Paragraph | Tag::HtmlBlock | Tag::Table(_) => self.gap(2),
            Tag::Heading { .. } => {
                self.gap(2);
                self.look.bold = true;
            }
            Tag::BlockQuote(_) => {
                self.gap(2);
                self.look.quoted = true;
            }
            Tag::CodeBlock(kind) => {
                self.gap(2);
                let info = if let CodeBlockKind::Fenced(info) = &kind { info.as_ref() } else { "" };
                if kind.is_fenced() {
                    self.read += self
                        .source
                        .get(self.read..range.end)
                        .and_then(|block| block.split('\n').next())
                        .map_or(0, str::len);
                }
                let is_language =
                    info.len() <= 20 && info.chars().all(|c| c.is_ascii_alphanumeric() || "+#-".contains(c));
                self.look = Look { form: Form::Block(if is_language { info } else { "" }.into()), ..Look::default() };
                if !is_language {
                    self.write(&format!("{info}\n"));
                }
            }
            Tag::List(first) => {
                self.gap(if self.lists.is_empty() { 2 } else { 1 });
                self.lists.push(first.map(|first| (first, first)));
            }
            Tag::Item => self.begin_item(),
            Tag::TableHead | Tag::TableRow => self.table.push(Vec::new()),
            Tag::Emphasis | Tag::Strong | Tag::Strikethrough
                if let Some(marks) = self.marks_inside_a_word(&tag, &range) =>
            {
                self.write(&marks);
                closing = marks;
            }
            Tag::Emphasis => self.look.italic = true,
            Tag::Strong => self.look.bold = true,
            Tag::Strikethrough => self.look.struck = true,
            Tag::Link { link_type: LinkType::Autolink | LinkType::Email, .. } => {
                self.write("<");
                closing = ">".into();
            }
            Tag::Link { link_type, dest_url, title, id } | Tag::Image { link_type, dest_url, title, id } => {
                self.write(if link_type == LinkType::Inline { "" } else { "[" });
                closing = match link_type {
                    LinkType::Inline if title.is_empty() => format!(" ({dest_url})"),
                    LinkType::Inline => format!(" ({dest_url} “{title}”)"),
                    LinkType::Reference => format!("][{id}]"),
                    _ => "]".into(),
                };
            }
            _ => {}
        }
        self.open.push((outer, self.out.len(), closing));
    }

    fn end(&mut self, tag: TagEnd) {
        let Some((outer, start, closing)) = self.open.pop() else { return };
        let start = start.min(self.out.len());
        match tag {
            TagEnd::List(_) => drop(self.lists.pop()),
            TagEnd::TableCell => {
                let cell = plain(&self.out.split_off(start));
                self.table.last_mut().into_iter().for_each(|row| row.push(cell.clone()));
            }
            TagEnd::Table => self.write_table(),
            TagEnd::Item => self.item_start = 0,
            // With no code under it, the word after the fence was no language.
            TagEnd::CodeBlock
                if let Form::Block(word) = self.look.form.clone()
                    && super::trimmed(&self.out[start..]).is_empty() =>
            {
                self.write(&word)
            }
            TagEnd::CodeBlock | TagEnd::HtmlBlock => {
                self.out.pop_if(|last| last.char == '\n');
            }
            TagEnd::Link if closing == format!(" ({})", plain(&self.out[start..])) => {}
            _ => self.write(&closing),
        }
        self.look = outer;
    }

    /// The marks of an emphasis that is really part of a sum or an address, as in 2*3*4 or /__init__.py.
    fn marks_inside_a_word(&self, tag: &Tag, range: &Range<usize>) -> Option<String> {
        let before = self.source.get(..range.start)?.chars().next_back()?;
        let width = if *tag == Tag::Emphasis { 1 } else { 2 };
        let marks = self.source.get(range.clone())?.chars().take(width).take_while(|c| "*_~".contains(*c));
        (before.is_ascii_digit() || before == '/').then(|| marks.collect())
    }

    fn begin_item(&mut self) {
        self.gap(1);
        let indent = "   ".repeat(self.lists.len().clamp(1, DEEPEST) - 1);
        let item = self.source.get(self.read..).unwrap_or_default().trim_start_matches([' ', '\t', '\r', '\n', '>']);
        let (digits, rest) = item.split_at(item.find(|char: char| !char.is_ascii_digit()).unwrap_or(0));
        self.read = self.source.len() - rest.strip_prefix(['.', ')', '-', '+', '*']).unwrap_or(item).len();
        let lead = match self.lists.last_mut() {
            // "1. 1. 1." asks to be counted. Any other number, such as a year, means itself.
            Some(Some((first, next))) => {
                let number = digits.parse().ok().filter(|written| written != first).unwrap_or(*next);
                *next = number + 1;
                format!("{indent}{number}. ")
            }
            _ => format!("{indent}• "),
        };
        self.write(&lead);
        self.item_start = self.out.len();
    }

    fn write_table(&mut self) {
        let rows = std::mem::take(&mut self.table);
        let width =
            |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max();
        let widths: Vec<_> = (0..).map_while(width).map(|width| width.min(WIDEST_COLUMN)).collect();
        let line = |row: &Vec<String>| {
            let cells: Vec<_> = row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}")).collect();
            cells.join("  ").trim_end().to_owned()
        };
        let text = rows.iter().map(line).collect::<Vec<_>>().join("\n");
        push(&mut self.out, &text, &Look { form: Form::Block("".into()), ..Look::default() }, false);
    }

    /// Ends the line, with a blank one after it if `breaks` is 2.
    fn gap(&mut self, breaks: usize) {
        if self.out.len() != self.item_start {
            let present = self.out.iter().rev().take_while(|glyph| glyph.char == '\n').count();
            self.write(&"\n".repeat(breaks.saturating_sub(present)));
        }
    }

    fn write(&mut self, text: &str) {
        push(&mut self.out, text, &self.look, false);
    }
}
