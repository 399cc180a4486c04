//! The database, which is only read: it is neither migrated nor mended.

use std::io;
use std::time::Duration;

use anyhow::{Result, ensure};
use butler_core::{Group, Member, Reader, Untouched, shorten};
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use super::{Finding, Verdict};
use crate::database;
use crate::health::{Part, Trouble};
use crate::settings::{Home, Settings};

/// The check reads every page.
const PATIENCE: Duration = Duration::from_secs(60);
/// How SQLite says that it could not get at the file.
const OUT_OF_REACH: [&str; 4] = ["unable to open", "readonly", "is locked", "disk I/O"];

/// What the other checks want to know of the household.
#[derive(Default)]
pub struct Stored {
    pub groups: Vec<Group>,
    troubles: Vec<(Part, String)>,
}

impl Stored {
    /// Why the part failed when the butler last used it.
    pub fn trouble(&self, part: &Part) -> Option<&str> {
        self.troubles.iter().find(|(failing, _)| failing == part).map(|(_, why)| why.as_str())
    }

    /// What cannot be read counts as absent: [`check`] says why.
    pub fn read(settings: &Settings) -> Self {
        let read = |db: &Reader| {
            let trouble = |part: Part| {
                let why = Trouble::of(db, &part).ok()??.why;
                Some((part, why.plain().as_str().to_owned()))
            };
            Ok(Self {
                groups: Group::all(db)?,
                troubles: Part::all(settings).into_iter().filter_map(trouble).collect(),
            })
        };
        let file = Untouched::open(settings.home.path()).ok().flatten();
        file.and_then(|file| file.read(read).ok()).unwrap_or_default()
    }
}

pub async fn check(settings: &Settings, stored: &Stored) -> Vec<Finding> {
    let (home, owner_is_set) = (settings.home.clone(), settings.owner.is_some());
    let verdict = match timeout(PATIENCE, spawn_blocking(move || judge(&home, owner_is_set))).await {
        Ok(judged) => judged.map_err(Into::into).flatten().unwrap_or_else(|error| Verdict::Bad(with_fix(&error))),
        Err(_) => Verdict::Doubt("checking it took over a minute, and was given up".into()),
    };
    let backup = stored.trouble(&Part::Backup).map(|why| {
        let fix = "Make room in backups/, and let this user write there. `butler backup FILE` makes one now";
        Finding::new(
            "Nightly backup",
            Verdict::Bad(format!("the last one failed: {}. {fix}", why.trim_end_matches('.'))),
        )
    });
    [Finding::new("Database", verdict)].into_iter().chain(backup).collect()
}

fn judge(home: &Home, owner_is_set: bool) -> Result<Verdict> {
    let Some((file, format)) = database::look(home, &database::features())? else {
        let was_used = home.path().join("audit.jsonl").metadata().is_ok_and(|log| log.len() > 0);
        ensure!(!was_used, "butler.db is missing or empty, though this home has been used");
        return Ok(Verdict::Good("there is none yet. The first run makes it".into()));
    };
    file.check()?;
    Ok(if !format.is_current {
        Verdict::Good("it is sound. The next run backs it up, and upgrades it".into())
    } else if !owner_is_set && file.read(Member::owner)?.is_none() {
        Verdict::Doubt("it is sound, but has no owner yet. Open the link that `butler run` prints".into())
    } else {
        Verdict::Good("it is sound".into())
    })
}

fn with_fix(error: &anyhow::Error) -> String {
    let why = shorten(&format!("{error:#}"), 400);
    match () {
        // These name their own.
        () if why.contains("newer Butler") || why.contains("butler restore") => why,
        // The file may well be sound, and a restore would lose what is new in it.
        () if error.chain().any(|cause| cause.is::<io::Error>())
            || OUT_OF_REACH.iter().any(|words| why.contains(words)) =>
        {
            format!("{why}. Check BUTLER_HOME, and run this as the user who owns the home")
        }
        () => format!(
            "it is corrupt or lost ({why}). Stop the butler, and run `butler restore --force` with the newest file in backups/"
        ),
    }
}
