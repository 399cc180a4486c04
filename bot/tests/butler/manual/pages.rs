//! The written pages: their links lead somewhere, and their examples are ones that the program takes.

use std::fs;
use std::path::Path;

use super::{files, find, path};
use crate::automations::SECRET;
use crate::home::Home;
use crate::sheets::service_account;

fn pages() -> Vec<(String, String)> {
    [files("docs", ".md"), vec![("README.md".into(), fs::read_to_string(path("README.md")).unwrap())]].concat()
}

/// As GitHub makes it.
pub fn anchor(heading: &str) -> String {
    heading.to_lowercase().replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    for (name, text) in pages() {
        for [file, wanted] in find(r"\]\(([^):#]*)#?([^):]*)\)", &text) {
            let target = if file.is_empty() { path(&name) } else { path(&name).with_file_name(file) };
            let has_heading = |text: String| find(r"(?m)^#+ (.*)", &text).iter().any(|[it]| anchor(it) == wanted);
            if !(target.exists() && (wanted.is_empty() || fs::read_to_string(target).is_ok_and(has_heading))) {
                broken.push(format!("{name}: {file}#{wanted}"));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}

#[test]
fn the_readme_lists_every_page() {
    let readme = fs::read_to_string(path("README.md")).unwrap();
    let (_, manual) = readme.split_once("## Manual").unwrap();
    let unlisted = files("docs", ".md").into_iter().filter(|(name, _)| !manual.contains(&format!("]({name})")));
    assert_eq!(unlisted.map(|(name, _)| name).collect::<Vec<_>>(), [""; 0]);
}

/// Neither command contacts a service, so the examples keep their addresses.
#[test]
fn every_toml_example_loads() {
    let (key, mut tried) = (service_account(), 0);
    for (name, text) in pages() {
        for [example] in find(r"(?s)```toml\n(.*?)```", &text) {
            let home = Home::new();
            fs::write(home.path("google-key.json"), &key).unwrap();
            let (loads, said) = if Path::new(&name).ends_with("drill.md") {
                fs::write(home.path("cases.toml"), example).unwrap();
                home.run(&["drill", "--list", "--cases", home.path("cases.toml").to_str().unwrap()], "")
            } else {
                home.settings(&example.replace("whsec_…", SECRET));
                let butler = find(r#"\[\[butler\]\]\nname = "(\w+)""#, example).pop().map_or("butler", |[name]| name);
                home.run(&["prompt", "--butler", butler, "hello"], "")
            };
            assert!(loads, "{name}: {said}\n{example}");
            tried += 1;
        }
    }
    assert!(tried > 0);
}
