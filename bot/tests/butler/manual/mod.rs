//! The manual: writes the parts that come from the product, and checks the rest against it.

mod pages;
mod picture;
mod settings;
mod tools;

use std::path::{Path, PathBuf};
use std::{env, fs};

use regex::Regex;

use crate::packages::REPOSITORY;

const GENERATED: &str = "<!-- Written by `make docs` from the code. Change that, and not this page. -->";

fn path(name: &str) -> PathBuf {
    Path::new(REPOSITORY).join(name)
}

/// Each file at any depth in `folder` with this ending, by its path from the repository's root, with its text.
fn files(folder: &str, ending: &str) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for entry in fs::read_dir(path(folder)).unwrap().map(Result::unwrap) {
        let name = format!("{folder}/{}", entry.file_name().display());
        if entry.path().is_dir() {
            found.extend(files(&name, ending));
        } else if name.ends_with(ending) {
            found.push((name, fs::read_to_string(entry.path()).unwrap()));
        }
    }
    found.sort();
    found
}

/// The groups of each match.
fn find<'a, const N: usize>(pattern: &str, text: &'a str) -> Vec<[&'a str; N]> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| found.extract().1).collect()
}

/// The one group of each match.
fn each<'a>(pattern: &str, text: &'a str) -> Vec<&'a str> {
    find::<1>(pattern, text).concat()
}

/// A column with nothing in it is left out.
fn table<const N: usize>(heads: [&str; N], rows: &[[String; N]]) -> String {
    let used: Vec<_> = (0..N).filter(|column| rows.iter().any(|row| !row[*column].is_empty())).collect();
    let line = |cells: [&str; N]| {
        let cells: Vec<_> = used.iter().map(|column| cells[*column].replace('|', "\\|")).collect();
        format!("| {} |\n", cells.join(" | "))
    };
    let rows: String = rows.iter().map(|row| line(row.each_ref().map(String::as_str))).collect();
    format!("{}{}|\n{rows}", line(heads), "|---".repeat(used.len()))
}

/// Whether `make docs` or `make picture` is running.
fn is_rewriting() -> bool {
    env::var_os("BUTLER_TEST_REWRITE").is_some()
}

fn must_be_current(name: &str, body: &str) {
    let fresh = format!("{GENERATED}\n{body}");
    if is_rewriting() {
        fs::write(path(name), &fresh).unwrap();
    }
    let stored = fs::read_to_string(path(name)).unwrap();
    let first = stored.lines().zip(fresh.lines()).find(|(stored, fresh)| stored != fresh);
    assert!(stored == fresh, "{name} is stale: run `make docs`. {first:#?}");
}
