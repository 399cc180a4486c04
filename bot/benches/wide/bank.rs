//! A bank's export, as a CSV file.

use jiff::ToSpan;
use jiff::civil::date;

const CATEGORIES: [&str; 8] =
    ["Groceries", "Rent", "Transport", "School", "Health", "Eating out", "Clothes", "Holidays"];

pub struct Bank {
    pub rows: i64,
    pub csv: String,
    /// The sum of its amounts.
    pub total: String,
}

impl Bank {
    pub fn with(rows: i64) -> Self {
        let money = |cents: i64| format!("{}.{:02}", cents / 100, cents % 100);
        let (mut csv, mut total) = ("Date,Payee,Category,Amount,Reference\n".to_owned(), 0);
        let mut chance = fastrand::Rng::with_seed(1);
        for row in 0..rows {
            let (day, kind) = (date(2017, 1, 1) + (row * 3_650 / rows).days(), chance.usize(..CATEGORIES.len()));
            let (payee, cents) = (chance.u8(..), chance.i64(100..20_000) / (kind as i64 + 1));
            csv += &format!("{day},Shop {payee},{},{},Card payment {row}\n", CATEGORIES[kind], money(cents));
            total += cents;
        }
        Self { rows, csv, total: money(total) }
    }
}
