//! docs/tools.md, from what the programs themselves offer: to Telegram, to a shell and to a model.

use std::process::Command;

use serde_json::Value;

use super::{GENERATED, each, files, find, must_be_current, table};
use crate::home::{Home, eventually};
use crate::stand_in::telegram_rules::list;

/// With all that brings a tool or a command of its own, at the stand-in web site's address.
fn everything() -> Home {
    let mut home = Home::new();
    let url = home.web.url("/");
    home.settings(&format!(
        "home_assistant = {{ url = '{url}', token = 'x', entities = ['light.kitchen'] }}
        mcp = [{{ name = 'mail', url = '{url}', tools = ['send'] }}]"
    ));
    home.start();
    home
}

/// A link to the written page that holds `pattern` most often.
fn explained_in(pattern: &str) -> String {
    let pages = files("docs", ".md");
    let written = pages.iter().filter(|(_, text)| !text.starts_with(GENERATED));
    let counted = written.map(|(name, text)| (find::<0>(pattern, text).len(), name, text));
    let best = counted.filter(|(count, ..)| *count > 0).max_by_key(|(count, ..)| *count);
    let (_, name, text) = best.unwrap_or_else(|| panic!("no page of the manual explains {pattern}"));
    format!("[{}]({})", find::<1>(r"^# (.*)", text)[0][0], name.trim_start_matches("docs/"))
}

fn chat_commands(home: &Home) -> String {
    let (_, menu) = eventually("the menu", || home.telegram.calls("setMyCommands").pop());
    let row = |command: &Value| {
        let [name, help] = ["command", "description"].map(|part| command[part].as_str().unwrap());
        [format!("`/{name}`"), help.into(), explained_in(&format!("`/{name}[` ]"))]
    };
    table(["Command", "In the menu", "More"], &list(&menu["commands"]).iter().map(row).collect::<Vec<_>>())
}

/// The lines of one part of clap's help, as names and meanings.
fn part<'a>(help: &'a str, headings: &str) -> Vec<[&'a str; 2]> {
    let parts = each(&format!(r"(?m)^(?:{headings}):\n((?: .*\n)+)"), help);
    let lines = parts.into_iter().flat_map(|lines| find(r"(?m)^ +(\S+(?: \S+)*) *(.*)", lines));
    lines.filter(|[name, _]| !["help", "-h, --help", "-V, --version"].contains(name)).collect()
}

/// A row for the command and one for each of its arguments, or those of the commands under it.
fn shell_rows(home: &Home, words: &[&str]) -> Vec<[String; 3]> {
    let (_, help) = home.run(&[words, &["-h"]].concat(), "");
    let inner = part(&help, "Commands");
    if !inner.is_empty() {
        return inner.iter().flat_map(|[name, _]| shell_rows(home, &[words, &[name]].concat())).collect();
    }
    let [about, usage] = find(r"^(.+)\n\nUsage: (.+)", &help).pop().expect(&help);
    let arguments = part(&help, "Arguments|Options").into_iter().map(|[name, meaning]| {
        assert!(!meaning.is_empty(), "{name} of `{usage}` needs a doc comment");
        [String::new(), format!("`{name}`"), meaning.into()]
    });
    [[format!("`butler {}`", words.join(" ")), String::new(), about.into()]].into_iter().chain(arguments).collect()
}

fn shell_commands(home: &Home) -> String {
    let worker = Command::new(home.program.with_file_name("research-worker")).arg("--help").output().unwrap();
    let help = String::from_utf8(worker.stdout).unwrap();
    let row = |[name, about]: [&str; 2]| [format!("`research-worker {name}`"), String::new(), about.into()];
    let rows = [shell_rows(home, &[]), part(&help, "Commands").into_iter().map(row).collect()].concat();
    table(["Command", "Argument", "Meaning"], &rows)
}

fn shape(schema: &Value) -> String {
    let choices: Vec<_> =
        list(&schema["enum"]).iter().map(|choice| format!("`{}`", choice.as_str().unwrap())).collect();
    match schema["type"].as_str().unwrap() {
        "array" => format!("array of {}", shape(&schema["items"])),
        _ if !choices.is_empty() => choices.join(", "),
        plain => plain.into(),
    }
}

fn tools(home: &Home) -> String {
    home.say("Hello", []);
    let request = home.model.state().requests.pop().unwrap();
    let mut rows = Vec::new();
    for tool in list(&request["tools"]).iter().map(|tool| &tool["function"]) {
        let about = |thing: &Value| thing["description"].as_str().unwrap_or_default().to_owned();
        rows.push([format!("`{}`", tool["name"].as_str().unwrap()), String::new(), String::new(), about(tool)]);
        let is_required = |name: &str| list(&tool["parameters"]["required"]).iter().any(|needed| needed == name);
        let mut arguments: Vec<_> = tool["parameters"]["properties"].as_object().unwrap().iter().collect();
        arguments.sort_by_key(|(name, _)| !is_required(name));
        rows.extend(arguments.into_iter().map(|(name, schema)| {
            let name = if is_required(name) { format!("**`{name}`**") } else { format!("`{name}`") };
            [String::new(), name, shape(schema), about(schema)]
        }));
    }
    table(["Tool", "Argument", "Type", "The model reads"], &rows)
}

#[test]
fn the_reference_is_current() {
    let home = everything();
    let (chat, shell, tools) = (chat_commands(&home), shell_commands(&home), tools(&home));
    let page = format!(
        "# Commands and tools

## Chat commands

A command is the member's own act, with no model and no card. Three are not in the menu: `/start`, which a pairing link
sends, and `/admit` and `/ask`, which are for [groups](household.md#groups).

{chat}
## Shell commands

{shell}
## Tools

These are all that a model can call, in the words that it is given. An argument in bold is required.
[The gate](security.md#the-gate) decides which calls wait on a card. The `home_` tools come with Home Assistant, and each
webhook and approved MCP tool [adds one more](automations.md).

{tools}"
    );
    must_be_current("docs/tools.md", &page);

    let source: String = ["bot/src", "bot/core/src", "bot/household/src"]
        .iter()
        .flat_map(|folder| files(folder, ".rs"))
        .map(|(_, text)| text)
        .collect();
    let phrases: String = files("locales/en", ".ftl").into_iter().map(|(_, text)| text).collect();
    let tools =
        find(r#"Tool::(?:reading|changing)\(\s*"(\w+)""#, &source).into_iter().map(|[name]| format!("| `{name}` |"));
    let commands = find(r"(?m)^command-(\w+) =", &phrases).into_iter().map(|[name]| format!("| `/{name}` |"));
    let missing: Vec<_> = tools.chain(commands).filter(|entry| !page.contains(entry)).collect();
    assert!(missing.is_empty(), "`everything` lacks the setting that brings {missing:?}");
}
