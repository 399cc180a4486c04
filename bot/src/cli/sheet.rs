//! `butler sheet`: imports and exports sheets from a shell.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use butler_core::Text;
use butler_household::sheets::Sheet;
use butler_household::sheets::export::{Export, Format};
use butler_household::sheets::import::{self, Answers, Matter, Question, Table};
use clap::{Args, Subcommand, ValueEnum};
use research_protocol::pipe::MAX_UPLOAD;

use super::output::{print_with, write_new_file};
use crate::settings::Settings;
use crate::{database, documents};

#[derive(Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Make a sheet from each table in a CSV, TSV, xlsx, xls or ods file
    Import {
        /// The file to read
        file: PathBuf,
        /// Print the columns and rows, one JSON array a line, and store nothing
        #[arg(long)]
        dry_run: bool,
        /// The sheet's name [default: the file's]
        #[arg(long)]
        name: Option<String>,
        /// How to read 01/02/2030, if the file does not show it
        #[arg(long)]
        dates: Option<Dates>,
        /// The decimal mark, if the file does not show it, as with 1.234
        #[arg(long)]
        decimal: Option<Mark>,
    },
    /// Write a sheet to a new file, whose name ends in .csv or .xlsx
    Export {
        /// The sheet's name
        sheet: String,
        /// The file to write
        file: PathBuf,
    },
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Dates {
    DayFirst,
    MonthFirst,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Mark {
    Point,
    Comma,
}

pub async fn run(settings: &Settings, arguments: Arguments) -> Result<()> {
    let store = || database::open(&settings.home);
    match arguments.action {
        Action::Import { file, dry_run, name, dates, decimal } => {
            let answers =
                Answers([dates.map(|dates| dates == Dates::DayFirst), decimal.map(|mark| mark == Mark::Point)]);
            // What follows the last dot is dropped as an ending.
            let name =
                name.map_or_else(|| file.file_name().unwrap_or_default().to_string_lossy().into(), |name| name + ".");
            let tables =
                read(&file, &name, answers).await.with_context(|| format!("cannot import {}", file.display()))?;
            tables.iter().flat_map(|table| &table.notes).for_each(|note| eprintln!("{}", note.plain().as_str()));
            if dry_run {
                return print_with(|out| list(out, &tables));
            }
            let names = database::upkeep(&store()?, |permit| import::add_now(permit, &tables))?;
            for (name, table) in names.iter().zip(&tables) {
                println!("Imported the sheet “{}”. Rows: {}", name.as_str(), table.rows().count());
            }
            Ok(())
        }
        Action::Export { sheet, file } => {
            let format = file.extension().and_then(|ending| Format::named(ending.to_str()?));
            let format = format.context("the file's name must end in .csv or .xlsx")?;
            let bytes =
                store()?.read(|db| Export { sheet: &Sheet::named(db, &sheet)?, rows: None }.bytes(db, format))?;
            write_new_file(&file, &bytes)
        }
    }
}

async fn read(file: &Path, name: &str, answers: Answers) -> Result<Vec<Table>> {
    let mut bytes = Vec::new();
    File::open(file)?.take(MAX_UPLOAD as u64 + 1).read_to_end(&mut bytes)?;
    let cells = documents::cells(bytes).await.map_err(anyhow::Error::msg)?;
    import::read(name, &cells, answers)?.map_err(|Question { matter, row, cell, meanings: [first, second] }| {
        let options = match matter {
            Matter::Dates => "--dates day-first or --dates month-first",
            Matter::Numbers => "--decimal point or --decimal comma",
        };
        anyhow!("“{}” in row {row} is ambiguous: it could be {first} or {second}. Give {options}", cell.as_str())
    })
}

fn list(out: &mut dyn Write, tables: &[Table]) -> io::Result<()> {
    for (index, table) in tables.iter().enumerate() {
        out.write_all(if index > 0 { b"\n" } else { b"" })?;
        let header = table.columns.iter().map(Text::as_str).collect();
        for row in [header].into_iter().chain(table.rows().map(|row| table.cells(row))) {
            writeln!(out, "{}", serde_json::to_string(&row)?)?;
        }
    }
    Ok(())
}
