//! `butler calendar add`: chooses calendars, and writes their tables in the settings.

use anyhow::{Context, Result, anyhow, ensure};
use butler_calendar_servers::Calendar;
use butler_core::{Kind, Text, shorten};
use butler_household::names::folded;
use reqwest::Client;
use secrecy::{ExposeSecret, SecretString};
use toml_edit::{ArrayOfTables, Item, Table, value};

use super::account::{self, Account};
use crate::butler::Butler;
use crate::cli::questions::{ask, is_yes, until_good};
use crate::settings::Settings;
use crate::settings::calendars::{CalendarSettings, feed_address};
use crate::{calendars, http};

const SERVICES: [&str; 6] = [
    "iCloud",
    "Fastmail",
    "Nextcloud or another CalDAV server",
    "Google",
    "Google, with a service account",
    "A feed, such as a school's",
];

pub async fn run(settings: &Settings) -> Result<()> {
    let http = http::client()?;
    settings.zone()?;
    SERVICES.iter().zip(1..).for_each(|(service, number)| println!("  {number}. {service}"));
    let service = until_good(async || Ok(number(&ask("Which", None)?, SERVICES.len()))).await?;
    let account = match service {
        0 => account::caldav(Some("https://caldav.icloud.com/"), &http).await?,
        1 => account::caldav(Some("https://caldav.fastmail.com/dav/"), &http).await?,
        2 => account::caldav(None, &http).await?,
        3 => account::google(settings, &http).await?,
        4 => account::service_account(settings, &http).await?,
        _ => return feed(settings, &http).await,
    };
    choose(settings, &account).await
}

/// From 0, for a number that was typed from 1.
fn number(typed: &str, count: usize) -> Result<usize> {
    typed
        .parse::<usize>()
        .ok()
        .filter(|number| (1..=count).contains(number))
        .map(|number| number - 1)
        .ok_or_else(|| anyhow!("type a number from 1 to {count}"))
}

fn tidy(name: &str) -> String {
    Text::line(Kind::Outside, &shorten(name, 40)).as_str().to_owned()
}

async fn choose(settings: &Settings, account: &Account) -> Result<()> {
    let uses = account.calendars.iter().flat_map(|calendar| {
        [(calendar.events, false), (calendar.tasks && !calendar.read_only, true)]
            .into_iter()
            .filter(|(offered, _)| *offered)
            .map(move |(_, tasks)| (calendar, tasks))
    });
    let mut uses: Vec<_> = uses.collect();
    uses.sort_by_key(|(calendar, tasks)| (*tasks, calendar.read_only));
    let connected = |&(calendar, tasks): &(&Calendar, bool)| {
        let is_it = |table: &CalendarSettings| table.caldav.as_ref().or(table.google.as_ref()) == Some(&calendar.id);
        settings.calendar.iter().position(|table| is_it(table) && table.tasks == tasks)
    };
    let mut usual = Vec::new();
    for (one @ (calendar, tasks), number) in uses.iter().zip(1..) {
        let notes = [
            (*tasks, " (task list)"),
            (calendar.read_only, " (read-only)"),
            (connected(one).is_some(), " (connected)"),
        ];
        println!(
            "  {number}. {}{}",
            tidy(&calendar.name),
            notes.iter().filter(|note| note.0).map(|note| note.1).collect::<String>()
        );
        usual.extend(connected(one).map(|_| number.to_string()));
    }
    let usual = if usual.is_empty() { "1".to_owned() } else { usual.join(" ") };
    let read = |typed: String| {
        let numbers = typed.split([',', ' ']).filter(|word| !word.is_empty()).map(|word| number(word, uses.len()));
        let chosen = numbers.collect::<Result<std::collections::BTreeSet<_>>>()?;
        let new_lists = chosen.iter().filter(|&&index| uses[index].1 && connected(&uses[index]).is_none()).count();
        ensure!(
            new_lists + settings.calendar.iter().filter(|table| table.tasks).count() <= 1,
            "only one task list can be connected"
        );
        Ok(chosen)
    };
    for index in until_good(async || Ok(read(ask("Which ones, by number", Some(&usual))?))).await? {
        let (place, (calendar, tasks)) = (connected(&uses[index]), uses[index]);
        let mut table = if place.is_some() { Table::new() } else { describe(account.key, calendar, tasks).await? };
        let CalendarSettings { user, password, client_id, client_secret, refresh_token, service_account, .. } =
            &account.sign_in;
        let open = |secret: &Option<SecretString>| secret.as_ref().map(|secret| secret.expose_secret().to_owned());
        let credentials = [
            ("user", user.clone()),
            ("password", open(password)),
            ("client_id", client_id.clone()),
            ("client_secret", open(client_secret)),
            ("refresh_token", open(refresh_token)),
            ("service_account", open(service_account)),
        ];
        let sign_in = |table: &mut Table| {
            credentials.iter().for_each(|(key, text)| table[key] = text.as_ref().map(value).unwrap_or_default())
        };
        sign_in(&mut table);
        edit(settings, |tables| match place.and_then(|place| tables.get_mut(place)) {
            Some(known) => sign_in(known),
            None => tables.push(table),
        })?;
        println!("  ✓ {} is connected.", tidy(&calendar.name));
    }
    Ok(())
}

/// A new table for `calendar`, less its credentials.
async fn describe(key: &str, calendar: &Calendar, tasks: bool) -> Result<Table> {
    let mut table =
        named(&format!("{}{}", tidy(&calendar.name), if tasks && calendar.events { " tasks" } else { "" })).await?;
    table[key] = value(&calendar.id);
    let household = !calendar.read_only && is_yes(&ask("Does only your household write to it? (y/n)", Some("y"))?);
    for (key, _) in
        [("household", household), ("read_only", calendar.read_only), ("tasks", tasks)].iter().filter(|flag| flag.1)
    {
        table[key] = value(true);
    }
    if !tasks {
        ask_who(&mut table)?;
        table["email"] = calendar.organiser.as_ref().map(value).unwrap_or_default();
    }
    Ok(table)
}

async fn named(suggestion: &str) -> Result<Table> {
    let taken = Settings::load()?.calendar;
    let check = |name: String| {
        let free = taken
            .iter()
            .map(|table| table.name.as_str())
            .chain(["Butler", ""])
            .all(|other| folded(other) != folded(&name));
        free.then_some(name).context("choose another name")
    };
    let name = until_good(async || Ok(check(tidy(&ask("Call it", Some(suggestion))?)))).await?;
    Ok(Table::from_iter([("name", name)]))
}

fn ask_who(table: &mut Table) -> Result<()> {
    let who = ask("Whose is it? A first name", Some("everyone"))?;
    table["who"] = Some(who).filter(|who| who != "everyone").map(value).unwrap_or_default();
    Ok(())
}

async fn feed(settings: &Settings, http: &Client) -> Result<()> {
    let butler = Butler::new(settings, http).context("run `butler setup` first")?;
    let (address, file) = until_good(async || {
        let typed = ask("Its address", None)?;
        let fetched = async {
            let address = feed_address(&typed)?;
            Ok((address.clone(), calendars::read_feed(&butler.researcher, &address).await?))
        };
        Ok(fetched.await)
    })
    .await?;
    println!("  ✓ It has {}.", super::events(file.objects.len()));
    let mut table = named(&tidy(file.name.as_deref().unwrap_or("Feed"))).await?;
    table["feed"] = value(address);
    ask_who(&mut table)?;
    edit(settings, |tables| tables.push(table))
}

fn edit(settings: &Settings, change: impl FnOnce(&mut ArrayOfTables)) -> Result<()> {
    settings.home.edit_settings(|file| {
        let mut tables = file.remove("calendar").and_then(|item| item.into_array_of_tables().ok()).unwrap_or_default();
        change(&mut tables);
        file["calendar"] = Item::ArrayOfTables(tables);
    })
}
