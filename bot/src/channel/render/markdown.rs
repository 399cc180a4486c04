//! A model's Markdown as styled characters. Nothing that it wrote is lost, and nothing is a link.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::{Form, Glyph, Look, plain, push};

/// Deeper lists are not indented further, so that nesting cannot multiply the text.
const DEEPEST: usize = 6;
const WIDEST_COLUMN: usize = 40;

pub(super) fn render(source: &str, out: &mut Vec<Glyph>) {
    let mut events = Parser::new_ext(source, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH).into_offset_iter();
    let mut definitions: Vec<_> = events.reference_definitions().iter().map(|(_, found)| found.span.clone()).collect();
    let mut writer = Writer { source, ..Writer::default() };
    for (event, range) in events.by_ref() {
        writer.take(event, range);
    }
    definitions.sort_by_key(|span| span.start);
    for span in definitions {
        writer.gap(1);
        writer.write(source.get(span).unwrap_or_default());
    }
    out.extend_from_slice(super::trimmed(&writer.out));
}

#[derive(Default)]
struct Writer<'a> {
    source: &'a str,
    out: Vec<Glyph>,
    look: Look,
    /// For each open element: the look outside it, where its text began, and what closes it.
    open: Vec<(Look, usize, String)>,
    /// The next number of each open list, or `None` for bullets.
    lists: Vec<Option<u64>>,
    /// Where the newest list item's text begins.
    item_start: usize,
    table: Vec<Vec<String>>,
}

impl Writer<'_> {
    fn take(&mut self, event: Event, range: Range<usize>) {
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
                let is_language =
                    info.len() <= 20 && info.chars().all(|c| c.is_ascii_alphanumeric() || "+#-".contains(c));
                self.look = Look { form: Form::Block(if is_language { info } else { "" }.into()), ..Look::default() };
                if !is_language {
                    self.write(&format!("{info}\n"));
                }
            }
            Tag::List(first) => {
                self.gap(if self.lists.is_empty() { 2 } else { 1 });
                self.lists.push(first);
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
            Tag::Link { link_type: LinkType::Inline, dest_url, .. } | Tag::Image { dest_url, .. } => {
                closing = format!(" ({dest_url})")
            }
            Tag::Link { .. } => {
                self.write("[");
                closing = "]".into();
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
        let lead = match self.lists.last_mut() {
            Some(Some(number)) => format!("{indent}{}. ", std::mem::replace(number, number.saturating_add(1))),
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
