//! Search, and each calendar, sheet and automation. All are only read.

use anyhow::Result;
use futures_util::future::join_all;
use reqwest::Client;

use super::{Finding, Verdict, in_time};
use crate::automations::Automations;
use crate::health::Part;
use crate::research::Search;
use crate::settings::Settings;
use crate::{calendars, sheets};

pub async fn search(settings: &Settings, http: &Client) -> Vec<Finding> {
    let tried = match Search::new(&settings.research, http) {
        Ok(search) => search.try_each().await,
        Err(error) => return vec![Finding::of("Search", Err(error))],
    };
    let any_works = tried.iter().any(|(_, outcome)| outcome.is_ok());
    let finding = |(service, outcome): (&str, Result<(), String>)| {
        let verdict = match outcome {
            Ok(()) => Verdict::Good("it answers".into()),
            Err(why) if any_works => Verdict::Doubt(format!("{why}. Another service stands in for it")),
            Err(why) => Verdict::Bad(why),
        };
        Finding::new(&format!("Search with {service}"), verdict)
    };
    tried.into_iter().map(finding).collect()
}

pub async fn connected(settings: &Settings, http: &Client) -> Vec<Finding> {
    let calendars = settings.calendar.iter().map(async |table| {
        Finding::about(&Part::Calendar(table.name.clone()), in_time(calendars::check(table, settings, http)).await)
    });
    let sheets = settings.sheet.iter().map(async |table| {
        Finding::about(&Part::Sheet(table.name.clone()), in_time(sheets::check(table, settings, http)).await)
    });
    let automations = Automations::checks(settings, http).into_iter();
    let automations = automations.map(async |(part, check)| Finding::about(&part, in_time(check).await));
    let found = tokio::join!(join_all(calendars), join_all(sheets), join_all(automations));
    <[_; 3]>::from(found).into_iter().flatten().collect()
}
