//! Which rows are meant: conditions such as `amount > 20`, `date in last month` or `#12`.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use anyhow::{Context, Result, ensure};
use butler_core::{Ask, Kind, Problem, Reader};

use rust_decimal::Decimal;

use super::sheet::{Sheet, cell};
use super::{date, number};
use crate::when::{self, Period};

/// Each with the orderings that it accepts. Longer ones come first.
const COMPARISONS: [(&str, &[Ordering]); 8] = [
    (">=", &[Greater, Equal]),
    ("<=", &[Less, Equal]),
    ("!=", &[Less, Greater]),
    ("<>", &[Less, Greater]),
    ("==", &[Equal]),
    ("=", &[Equal]),
    (">", &[Greater]),
    ("<", &[Less]),
];
const GRAMMAR: &str = "Write each condition alone, as COLUMN then =, !=, <, <=, >, >=, contains or in, then a value.";

enum Wanted {
    Numbers(Vec<i64>),
    Containing(String),
    /// The value in each way that it can be understood. The cell decides which counts.
    Compared {
        accepted: &'static [Ordering],
        texts: Vec<String>,
        number: Option<Decimal>,
        days: Option<Period>,
    },
}

pub struct Filter(Vec<(usize, Wanted)>);

impl Filter {
    pub fn new(ask: &Ask, sheet: &Sheet, conditions: &[String]) -> Result<Self> {
        // "a = 1 and b = 2" is two conditions, and "shop = Marks and Spencer" is one.
        let read = |text: &String| {
            let parts = text.replace(" AND ", " and ").replace(" OR ", " or ");
            // Taken as one value, it would match nothing, and the sum would be 0.
            let is_choice = parts.split(" or ").skip(1).any(|part| condition(ask, sheet, part).is_ok());
            ensure!(!is_choice, Problem::new("There is no `or`. Write COLUMN in (a, b), or ask twice."));
            let parts = parts.split(" and ").map(|part| condition(ask, sheet, part)).collect::<Result<Vec<_>>>();
            parts.or_else(|_| Ok::<_, anyhow::Error>(vec![condition(ask, sheet, text)?]))
        };
        Ok(Self(conditions.iter().map(read).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect()))
    }

    pub fn scan(&self, db: &Reader, sheet: &Sheet, mut look: impl FnMut(i64, &str, Kind)) -> Result<()> {
        sheet.scan(db, |number, row, kind| {
            if self.0.iter().all(|(column, wanted)| wanted.is_met(number, cell(row, *column))) {
                look(number, row, kind);
            }
        })
    }
}

fn condition(ask: &Ask, sheet: &Sheet, text: &str) -> Result<(usize, Wanted)> {
    let numbers = text.split([',', ' ', '#', '=']).filter(|part| !part.is_empty()).map(str::parse);
    if let (true, Ok(numbers)) = (text.trim_start().starts_with('#'), numbers.collect()) {
        return Ok((0, Wanted::Numbers(numbers)));
    }
    let words = [(" contains ", &[][..]), (" in ", &[Equal]), (" is not ", &[Less, Greater]), (" is ", &[Equal])];
    let mut splits = COMPARISONS.iter().chain(&words).flat_map(|&(sign, accepted)| {
        text.match_indices(sign).filter_map(move |(at, _)| {
            Some((sheet.position(text.get(..at)?)?, sign, accepted, text.get(at + sign.len()..)?))
        })
    });
    let (column, sign, accepted, value) = splits.next().with_context(|| sheet.problem(GRAMMAR))?;
    let bare = |value: &str| value.trim_matches([' ', '"', '\'']).to_lowercase();
    if sign == " contains " {
        return Ok((column, Wanted::Containing(bare(value))));
    }
    let value = bare(value);
    let (number, days) = (number::value(&value).map(|(number, _)| number), period(ask, &value));
    let is_ordered = accepted.contains(&Less) != accepted.contains(&Greater);
    ensure!(
        !is_ordered || number.is_some() || days.is_some(),
        sheet.problem("Only a number or a date can be more or less.")
    );
    let texts = match sign {
        " in " => value.trim_matches(['(', ')', '[', ']']).split(',').map(bare).collect(),
        _ if is_ordered => Vec::new(),
        _ => vec![value],
    };
    Ok((column, Wanted::Compared { accepted, texts, number, days }))
}

fn period(ask: &Ask, words: &str) -> Option<Period> {
    if let Some(day) = date::value(words).filter(|_| !words.contains(" to ")) {
        return Some(Period { from: day, until: day.tomorrow().ok()? });
    }
    when::past_period(words, &ask.now).ok()
}

impl Wanted {
    fn is_met(&self, row: i64, cell: &str) -> bool {
        match self {
            Self::Numbers(numbers) => numbers.contains(&row),
            Self::Containing(part) => cell.to_lowercase().contains(part),
            Self::Compared { accepted, texts, number, days } => {
                let by_number = number.and_then(|wanted| Some(number::value(cell)?.0.cmp(&wanted)));
                let by_day = || {
                    let (Period { from, until }, day) = ((*days)?, date::value(cell)?);
                    Some(if day < from {
                        Less
                    } else if day < until {
                        Equal
                    } else {
                        Greater
                    })
                };
                match by_number.or_else(by_day) {
                    Some(ordering) => accepted.contains(&ordering),
                    None => !texts.is_empty() && texts.contains(&cell.to_lowercase()) == accepted.contains(&Equal),
                }
            }
        }
    }
}
