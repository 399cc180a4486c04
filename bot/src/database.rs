//! The one way to open a home's database: a newer one is refused, and an older one is backed up first.

use anyhow::{Context, Result, ensure};
use butler_core::{Feature, Format, Permit, Store, Untouched, gate};
use butler_household::{brief, calendar, files, jobs, lists, memory, reminders, sheets, tasks, weather};
use jiff::tz::TimeZone;

use crate::backup::{Backups, UNFINISHED};
use crate::model::{Meter, choice};
use crate::settings::{Home, Settings};
use crate::{alerts, automations, health, refusals, report, skills};

/// Every feature that has tables, whatever the settings. A database that has any other is from a newer release.
pub fn features() -> Vec<Feature> {
    vec![
        calendar::feature(),
        tasks::feature(),
        lists::feature(),
        reminders::feature(),
        brief::feature(),
        weather::feature(None),
        jobs::feature(),
        sheets::feature(),
        files::feature(),
        memory::feature(),
        skills::feature(),
        choice::feature(Vec::new()),
        Meter::new(None, TimeZone::UTC).feature(),
        alerts::feature(),
        automations::tables(),
        health::feature(&Settings::default()),
        refusals::feature(),
        report::feature(),
    ]
}

/// Whether [`features`] has all the tables of `feature`.
pub fn knows(feature: &Feature) -> bool {
    feature.migrations.is_empty() || features().iter().any(|known| known.name == feature.name)
}

/// It upgrades nothing under a running butler, which is then of an older release and needs its tables as they are.
pub fn open(home: &Home) -> Result<Store> {
    open_unless(home, || home.is_locked("run"))
}

/// For `butler run`, which holds that lock itself, before anything else of its own opens the database.
pub fn upgrade(home: &Home) -> Result<()> {
    open_unless(home, || false).map(drop)
}

fn open_unless(home: &Home, an_older_one_runs: impl Fn() -> bool) -> Result<Store> {
    let features = features();
    let behind = || anyhow::Ok(look(home, &features)?.map(|(_, format)| format).filter(|format| !format.is_current));
    // The lock lasts through the migration, so that a second process cannot back up its result as the old state.
    let backups = behind()?.map(|_| Backups::lock(home)).transpose()?;
    if let Some(backups) = &backups
        && let Some(format) = behind()?
    {
        ensure!(
            !an_older_one_runs(),
            "an older `butler run` is using the database: restart it with this release first"
        );
        let path = backups.before_upgrade(&format).context("cannot back up the database before its upgrade")?;
        tracing::info!("upgrading the database; it is kept as it was in {}", path.display());
    }
    Store::open(home.path(), &features)
}

/// The database as it stands, unless the home is new.
pub fn look(home: &Home, features: &[Feature]) -> Result<Option<(Untouched, Format)>> {
    ensure!(
        !home.path().join(UNFINISHED).exists(),
        "a restore into {} was cut short: run `butler restore --force FILE` again",
        home.path().display()
    );
    let look = || {
        let Some(database) = Untouched::open(home.path())? else { return anyhow::Ok(None) };
        let format = database.format(features)?;
        Ok((format.scripts_run > 0).then_some((database, format)))
    };
    look().with_context(|| format!("cannot open {}", home.path().join("butler.db").display()))
}

/// [`gate::upkeep`] in a transaction of its own.
pub fn upkeep<T>(store: &Store, work: impl FnOnce(&Permit) -> Result<T>) -> Result<T> {
    store.write(|tx| gate::upkeep(tx, work))
}
