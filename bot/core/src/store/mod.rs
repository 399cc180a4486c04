//! The household's SQLite database: one connection that writes, and one durable transaction at a time.

mod access;
mod migrate;
mod untouched;

use std::fs::OpenOptions;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use rusqlite::{Connection, OpenFlags, TransactionBehavior};
use tokio::sync::watch;

pub use self::access::{Json, Reader, Tx};
pub use self::untouched::{Format, Untouched};
use crate::{Feature, audit};

/// How long to wait for another process that is writing.
const PATIENCE: Duration = Duration::from_secs(10);

type Clock = Arc<dyn Fn() -> Timestamp + Send + Sync>;

#[derive(Clone)]
pub struct Store {
    connection: Arc<Mutex<Connection>>,
    home: Arc<Path>,
    commits: watch::Sender<()>,
    clock: Clock,
}

impl Store {
    /// Opens or creates `butler.db` in `home`, with the tables of `features`.
    pub fn open(home: &Path, features: &[Feature]) -> Result<Self> {
        let path = home.join("butler.db");
        let connection = connect(home, &path, features).with_context(|| format!("cannot open {}", path.display()))?;
        let store = Self {
            connection: Arc::new(Mutex::new(connection)),
            home: home.into(),
            commits: watch::Sender::new(()),
            clock: Arc::new(Timestamp::now),
        };
        store.read(audit::catch_up)?;
        Ok(store)
    }

    pub fn with_clock(self, clock: impl Fn() -> Timestamp + Send + Sync + 'static) -> Self {
        Self { clock: Arc::new(clock), ..self }
    }

    pub fn now(&self) -> Timestamp {
        (self.clock)()
    }

    pub fn read<T>(&self, look: impl FnOnce(&Reader) -> Result<T>) -> Result<T> {
        look(&Reader::new(&self.lock(), &self.home, self.now()))
    }

    /// As [`Self::read`], but of one moment on a connection of its own, so that nothing else waits for it.
    pub fn read_aside<T>(&self, look: impl FnOnce(&Reader) -> Result<T>) -> Result<T> {
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(self.home.join("butler.db"), flags)?;
        connection.busy_timeout(PATIENCE)?;
        connection.execute_batch("PRAGMA cache_size = -256; PRAGMA temp_store = MEMORY; BEGIN")?;
        look(&Reader::new(&connection, &self.home, self.now()))
    }

    /// Runs `work` as one transaction, which is on disk when this returns `Ok`.
    pub fn write<T>(&self, work: impl FnOnce(&Tx) -> Result<T>) -> Result<T> {
        let mut connection = self.lock();
        let changes = connection.total_changes();
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let tx = Tx::new(Reader::new(&transaction, &self.home, self.now()));
        let value = work(&tx)?;
        let logged = tx.logged.get();
        transaction.commit()?;
        if logged && let Err(error) = audit::catch_up(&Reader::new(&connection, &self.home, self.now())) {
            tracing::error!("audit.jsonl is behind the database, and will catch up: {error:#}");
        }
        if connection.total_changes() != changes {
            self.nudge();
        }
        Ok(value)
    }

    /// Empties the write-ahead log, which holds earlier states of what has been deleted. It does not wait for a reader.
    pub fn empty_log(&self) -> Result<()> {
        let connection = self.lock();
        connection.busy_timeout(Duration::ZERO)?;
        let is_busy = connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", (), |row| row.get::<_, bool>(0));
        connection.busy_timeout(PATIENCE)?;
        ensure!(!is_busy?, "another program is reading the database");
        Ok(())
    }

    /// Wakes after each commit that changed something, so that background work needs no polling.
    pub fn watch(&self) -> watch::Receiver<()> {
        self.commits.subscribe()
    }

    /// Wakes the watchers, to notice what another process wrote.
    pub fn nudge(&self) {
        self.commits.send_replace(());
    }

    /// Whether `error` means that the store cannot work just now, as on a full disk, rather than
    /// that one piece of work was wrong.
    pub fn is_outage(error: &anyhow::Error) -> bool {
        use rusqlite::ErrorCode::{CannotOpen, DatabaseBusy, DatabaseCorrupt, DiskFull, ReadOnly, SystemIoFailure};
        let code = error.downcast_ref::<rusqlite::Error>().and_then(rusqlite::Error::sqlite_error_code);
        matches!(code, Some(CannotOpen | DatabaseBusy | DatabaseCorrupt | DiskFull | ReadOnly | SystemIoFailure))
    }

    fn lock(&self) -> MutexGuard<'_, Connection> {
        // A panic rolls its transaction back on the way out, so the connection is still good.
        self.connection.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn connect(home: &Path, path: &Path, features: &[Feature]) -> Result<Connection> {
    // SQLite gives its side files the mode of the database. The file is opened here only to create
    // it: closing a second descriptor would drop this process's locks on it.
    if !path.exists() {
        OpenOptions::new().create(true).append(true).mode(0o600).open(path)?;
    }
    let mut connection = Connection::open(path)?;
    connection.busy_timeout(PATIENCE)?;
    connection.set_prepared_statement_cache_capacity(96);
    // What is deleted is overwritten, and the log shrinks again after a backup has held it open.
    connection.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA temp_store = MEMORY;
         PRAGMA secure_delete = ON; PRAGMA journal_size_limit = 8388608",
    )?;
    migrate::run(&mut connection, home, features)?;
    Ok(connection)
}
