//! Spells a tab's dates and numbers in one way. A column decides together what its cells mean.

use std::borrow::Cow;

use butler_core::{Kind, Rich, Text, say};
use research_protocol::pipe::cells::{NEXT_ROW, NUMBER};

use super::super::date;
use super::super::number::{Spelled, is_plain, sole};
use super::super::sheet::{cells, joined};
use super::layout::{Tab, as_text, bare};
use super::{Answers, Matter, Question};

type Readings = [Option<String>; 2];

/// How many cells have a meaning, and which of the two ways of reading some cell needs.
#[derive(Default, Clone, Copy)]
struct Evidence {
    readable: usize,
    needs: [bool; 2],
}

impl Evidence {
    fn add(&mut self, [first, second]: &Readings) {
        self.readable += usize::from(first.is_some() || second.is_some());
        self.needs[0] |= first.is_some() && second.is_none();
        self.needs[1] |= second.is_some() && first.is_none();
    }
}

/// Whether the first way holds, if just one is needed.
fn verdict([first, second]: [bool; 2]) -> Option<bool> {
    (first != second).then_some(first)
}

#[derive(Default)]
struct Column {
    /// The words of its name, any of which may be its unit.
    name: String,
    expects_dates: bool,
    filled: usize,
    evidence: [Evidence; 2],
    units: Vec<String>,
    /// Whether some number has a fraction or a unit, which no phone number has.
    has_sums: bool,
    /// The most decimal places of a cell that the file stores as a number.
    places: usize,
    /// The first cell that was respelled, and how many could not be.
    example: Option<(String, String)>,
    unread: usize,
}

/// The rows, each ended by a mark, and notes on how they were read.
pub fn clean(tab: &Tab, answers: Answers) -> Result<(String, Vec<Rich>), Question> {
    let column = |name: &Text| Column {
        name: name.as_str().to_lowercase(),
        expects_dates: date::names_only_dates(name.as_str()),
        ..Column::default()
    };
    let mut columns: Vec<_> = tab.columns.iter().map(column).collect();
    for (_, line) in &tab.lines {
        columns.iter_mut().zip(picked(tab, line)).for_each(|(column, cell)| column.learn(cell));
    }
    let elsewhere = [Matter::Dates, Matter::Numbers].map(|matter| {
        let alike = || columns.iter().filter(|column| column.matter() == Some(matter));
        answers.0[matter as usize]
            .or(verdict([0, 1].map(|way| alike().any(|column| column.evidence[matter as usize].needs[way]))))
    });
    let mut rows = String::new();
    for &(row, line) in &tab.lines {
        let cells =
            columns.iter_mut().zip(picked(tab, line)).map(|(column, cell)| column.respell(row, cell, elsewhere));
        rows += &joined(&cells.collect::<Result<Vec<_>, _>>()?);
        rows.push(NEXT_ROW);
    }
    let (rows, mut notes) = tab.without_totals(rows);
    for (column, name) in columns.iter().zip(&tab.columns) {
        let text = |cell| Rich::verbatim(&Text::line(Kind::Outside, cell));
        notes.extend(
            column
                .example
                .as_ref()
                .map(|(old, new)| say!("sheet-read-as", column = name, old = text(old), new = text(new))),
        );
        if column.unread > 0 && column.matter() == Some(Matter::Numbers) {
            notes.push(say!("sheet-kept-text", column = name, count = column.unread));
        }
    }
    Ok((rows, notes))
}

fn picked<'a>(tab: &Tab, line: &'a str) -> impl Iterator<Item = &'a str> {
    let used = cells(line).enumerate().filter(|(position, _)| tab.positions.binary_search(position).is_ok());
    used.map(|(_, cell)| cell)
}

/// With the full-width letters of East Asian keyboards as ordinary ones.
fn narrow(text: &str) -> Cow<'_, str> {
    let narrow = |wide: char| matches!(wide, '！'..='～').then(|| char::from_u32(u32::from(wide) - 0xFEE0)).flatten();
    if text.is_ascii() { text.into() } else { text.chars().map(|letter| narrow(letter).unwrap_or(letter)).collect() }
}

impl Column {
    fn number<'a>(&self, text: &'a str) -> Option<Spelled<'a>> {
        let is_named = |unit: &str| {
            self.name.split([' ', '_', '(', ')', '[', ']']).skip(1).any(|word| word.eq_ignore_ascii_case(unit))
        };
        let is_percent =
            |unit: &str| unit == "%" && ["%", "pct", "percent"].iter().any(|word| self.name.contains(word));
        Spelled::of(text).filter(|number| number.is_money_or_bare() || is_named(number.unit) || is_percent(number.unit))
    }

    fn learn(&mut self, cell: &str) {
        let text = narrow(bare(cell));
        self.filled += usize::from(!text.is_empty());
        self.evidence[Matter::Dates as usize].add(&date::readings(&text, self.expects_dates));
        if cell.starts_with(NUMBER) {
            self.evidence[Matter::Numbers as usize].readable += 1;
            self.places = self.places.max(text.split_once('.').map_or(0, |(_, places)| places.len()));
        } else if let Some(number) = self.number(&text) {
            let readings = number.readings();
            self.evidence[Matter::Numbers as usize].add(&readings);
            if readings != [None, None] {
                self.has_sums |= !number.unit.is_empty() || text.contains(['.', ',']);
                if !number.unit.is_empty() && self.units.len() < 2 && !self.units.iter().any(|unit| unit == number.unit)
                {
                    self.units.push(number.unit.into());
                }
            }
        }
    }

    /// What at least half of it holds. With two currencies it stays as typed, or they would be lost.
    fn matter(&self) -> Option<Matter> {
        let holds = |matter: &Matter| self.evidence[*matter as usize].readable * 2 >= self.filled;
        [Matter::Dates, Matter::Numbers].into_iter().find(holds).filter(|_| self.units.len() < 2)
    }

    fn respell(&mut self, row: usize, cell: &str, elsewhere: [Option<bool>; 2]) -> Result<String, Question> {
        let (text, matter) = (narrow(bare(cell)), self.matter());
        let readings = match matter {
            _ if text.is_empty() => return Ok(String::new()),
            Some(Matter::Dates) => date::readings(&text, self.expects_dates),
            _ if cell.starts_with(NUMBER) && is_plain(&text) => return Ok(self.padded(&text)),
            Some(Matter::Numbers) => match self.number(&text) {
                Some(number) if number.may_be_a_phone_number() && !self.has_sums => return Ok(as_text(cell)),
                number => number.map(|number| number.readings()).unwrap_or_default(),
            },
            None => return Ok(as_text(cell)),
        };
        let read = match (readings, matter) {
            ([Some(first), Some(second)], Some(matter)) if first != second => {
                match verdict(self.evidence[matter as usize].needs).or(elsewhere[matter as usize]) {
                    Some(is_first) => Some(if is_first { first } else { second }),
                    None => {
                        return Err(Question {
                            matter,
                            row,
                            cell: Text::line(Kind::Outside, cell),
                            meanings: [first, second],
                        });
                    }
                }
            }
            (readings, _) => sole(readings),
        };
        let Some(read) = read else {
            self.unread += 1;
            return Ok(as_text(cell));
        };
        if self.example.is_none() && read != text {
            self.example = Some((text.into(), read.clone()));
        }
        // What follows a time of day is the file's own text.
        Ok(if read.contains(':') { as_text(&read) } else { read })
    }

    /// A workbook stores 42.50 as 42.5.
    fn padded(&self, number: &str) -> String {
        match number.split_once('.').map_or(0, |(_, places)| places.len()) {
            0 if self.places == 2 => format!("{number}.00"),
            1 if self.places == 2 => format!("{number}0"),
            _ => number.to_owned(),
        }
    }
}
