//! Files as people really save them, through `butler sheet`.

use std::fs;
use std::os::unix::fs::MetadataExt;

use super::{import, rows};
use crate::home::Home;

const CLEAN: &str = r#"["Date","Payee","Amount"]
["2030-01-31","Müller, Bäckerei","-1234.50"]
["2030-02-01","007","12.00"]
"#;

/// The rows without the notes, or the error.
fn dry_run(home: &Home, contents: impl AsRef<[u8]>, options: &[&str]) -> Result<String, String> {
    match import(home, "bank.csv", contents, &[&["--dry-run"], options].concat()) {
        (true, printed) => Ok(printed.split_inclusive('\n').filter(|line| line.starts_with('[')).collect()),
        (false, printed) => Err(printed),
    }
}

#[test]
fn every_spelling_gives_the_rows_of_the_clean_file() {
    let mut home = Home::new();
    home.env.retain(|name, _| *name == "BUTLER_HOME");
    let german = "Date;Payee;Amount\r\n31.01.2030;Müller, Bäckerei;-1.234,50 €\r\n01.02.30;007;+12,00 €\r\n";
    let texts = [
        german.to_owned(),
        format!("sep=;\nKonto;DE12\nStand;5,00\n\n{german}Summe;;-1.222,50\n;;\n"),
        "Date, Payee, Amount\n1/31/2030, \"Müller, Bäckerei\", \"($1,234.50)\"\n\n2/1/2030, 007, $12.00".into(),
        ",Report,,\n,Date,Payee,Amount\n,,,EUR\n,31 Jan 2030,\"Müller, Bäckerei\",1 234.50-\n,\"February 1st, 2030\",007,12.00".into(),
        "Date\tPayee\tAmount\n47514\tMüller, Bäckerei\t−1'234.50\nDate\tPayee\tAmount\n20300201\t007\t１２.00".into(),
    ];
    let utf_16 = ["\u{FEFF}", german].concat().encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows = german.chars().map(|letter| if letter == '€' { 0x80 } else { letter as u8 }).collect();
    for file in texts.map(String::into_bytes).into_iter().chain([utf_16, windows]) {
        assert_eq!(dry_run(&home, &file, &[]).as_deref(), Ok(CLEAN), "{}", String::from_utf8_lossy(&file));
    }
    assert!(!home.path("butler.db").exists());
}

#[test]
fn what_only_looks_like_a_number_a_date_or_a_total_is_kept() {
    let row = "Total,007,+4930123456,612 345 678,20-11-05,192.168.100.200,12E3,1.2.10,5 kg,9";
    let file = format!("Shop,Id,Phone,Mobile,Sort code,Host,Seat,Version,Size,Cost\n{row}\n{row}0\n");
    let read = dry_run(&Home::new(), &file, &[]).unwrap().replace(['"', '[', ']'], "");
    assert!(read.starts_with(file.rsplit_once("Total").unwrap().0), "{read}");
    let petrol = dry_run(&Home::new(), "Shop,Cost\nShell,10\nTotal,30\n", &[]).unwrap();
    assert!(petrol.ends_with("[\"Total\",\"30\"]\n"));
}

#[test]
fn two_meanings_name_the_option_that_settles_them() {
    let home = Home::new();
    for (cell, option, choices) in [
        ("01/02/2030", "--dates", [("day-first", "2030-02-01"), ("month-first", "2030-01-02")]),
        ("1.234", "--decimal", [("point", "1.234"), ("comma", "1234")]),
    ] {
        let file = format!("What;Value\nrent;{cell}\n");
        let question = dry_run(&home, &file, &[]).unwrap_err();
        assert!(question.contains(&format!("“{cell}” in row 2")) && question.contains(option), "{question}");
        for (choice, meaning) in choices {
            assert!(dry_run(&home, &file, &[option, choice]).unwrap().contains(&format!("\"{meaning}\"")));
        }
    }
}

#[test]
fn a_bad_file_is_named_and_nothing_of_it_is_imported() {
    let home = Home::new();
    assert!(import(&home, "good.csv", "a,b\n1,2\n", &[]).0);
    for (file, why) in [
        (&b"What,Cost\ntea,3\nmilk,2\nrent,1,50\neggs,4\n"[..], "row 4 has more cells"),
        (b"What,Cost\n\"tea,3\nmilk,2\n\"rent\",1\neggs,4\n", "row 2 is never closed"),
        (b"Date,Cost\n24-01-31,3\n", "could be 2031-01-24 or 2024-01-31"),
        (b"", "no cells"),
        (b"PK\x03\x04 and no more", "damaged"),
        (b"%PDF-1.7", "not a spreadsheet"),
    ] {
        let (worked, printed) = import(&home, "bad.csv", file, &[]);
        assert!(!worked && printed.contains(why), "{printed}");
    }
    assert_eq!(rows(&home), ["1|2"]);
}

#[test]
fn an_export_holds_no_formula_and_imports_as_it_was() {
    let home = Home::new();
    let file = "=Name,Cost,Day,Card\n=1+1,-2.50,2030-01-31,1234567890123456789\n007,3.25,2030-02-01,@home\n";
    assert!(import(&home, "odd.csv", file, &[]).0);
    let original = dry_run(&home, file, &[]);
    for name in ["out.csv", "out.xlsx"] {
        let export = || home.run(&["sheet", "export", "odd", home.path(name).to_str().unwrap()], "").0;
        assert!(export() && !export(), "it writes a new file, and never over one");
        assert_eq!(home.path(name).metadata().unwrap().mode() & 0o777, 0o600);
        assert_eq!(dry_run(&home, fs::read(home.path(name)).unwrap(), &[]), original);
    }
    let csv = fs::read_to_string(home.path("out.csv")).unwrap();
    assert!(["\"'=Name\"", "\"'=1+1\"", "\"'@home\"", "\"-2.50\""].iter().all(|cell| csv.contains(cell)), "{csv}");
}

#[test]
fn sums_that_are_due_do_not_become_dates() {
    let file = "Who,Amount due,Paid to date,Steps per day\nAnn,25000,45000,21000\n";
    assert_eq!(dry_run(&Home::new(), file, &[]).unwrap().replace(['"', '[', ']'], ""), file);
}

#[test]
fn totals_are_left_out_wherever_they_stand() {
    let home = Home::new();
    let file = "What,Cost\ntea,1\njam,2\nSubtotal,3\nbus,4\nSubtotal,4\nTotal,7\nThank you\n";
    let (_, printed) = import(&home, "bill.csv", file, &["--name", "No. 1"]);
    assert!(printed.contains("Left out row 7: Total 7") && printed.contains("“No. 1”"), "{printed}");
    assert_eq!(rows(&home), ["tea|1", "jam|2", "bus|4", "Thank you"]);
}

#[test]
fn a_quoted_cell_may_hold_lines_and_quotes() {
    let read = dry_run(&Home::new(), "Note,Cost\r\n\"say \"\"hi\"\"\r\nto Ann\",3\r\ntea,4\r\n", &[]).unwrap();
    assert!(read.contains(r#"to Ann","3"]"#), "{read}");
}
