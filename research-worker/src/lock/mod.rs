//! The lock that the worker puts on itself before it reads any input or starts any thread.
//!
//! This is the only module that may use `unsafe`.
#![allow(unsafe_code)]

mod child;
mod descriptors;
mod filter;
mod privileges;
pub mod probes;

use std::fmt::Display;
use std::os::fd::RawFd;

use landlock::{ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetError, RulesetStatus, Scope};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::{prctl, signal::Signal};
use nix::unistd::{Pid, getppid};

pub use child::{Child, end_after_computing};
pub use descriptors::room_for_files;

/// Address space of each process. Two parsers at this limit still fit a 512 MiB container.
const MEMORY: u64 = 224 << 20;
/// Processor time of each process.
pub const CPU_SECONDS: u64 = 120;
/// Descriptors for the standard streams, pipes and connections.
const SPARE_DESCRIPTORS: u64 = 64;

/// What a process may do beyond computing and using the descriptors that it holds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    /// A job before it divides into the roles below: everything that any of them needs.
    Job,
    /// Starts threads and makes TCP connections.
    Fetcher,
    /// Starts a parser, and another when that one dies.
    Keeper,
    /// Nothing more.
    Parser,
}

/// The parts of the lock that not every system offers.
pub struct Extras {
    pub bounding_set_empty: bool,
    pub landlock: RulesetStatus,
}

#[derive(Debug)]
pub struct LockError(String);

impl Display for LockError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "the worker could not lock itself: cannot {}", self.0)
    }
}

impl std::error::Error for LockError {}

/// Names a step, for the error if it fails.
fn step<T>(name: &str, result: Result<T, impl Display>) -> Result<T, LockError> {
    result.map_err(|error| LockError(format!("{name}: {error}")))
}

/// Locks this process, leaving open only the standard streams and `files`.
///
/// Capabilities, Landlock and seccomp belong to a thread and pass only to those that it starts
/// later, so this must run while there is just one.
pub fn apply(role: Role, files: &[RawFd]) -> Result<Extras, LockError> {
    let parent = getppid();
    // No later step takes back a descriptor that is already open.
    descriptors::close_all_but(files)?;
    let bounding_set_empty = privileges::drop_all()?;
    // The kernel forgets this request when the user changes, so it comes after that.
    die_with(parent)?;
    limit_resources(files.len() as u64)?;
    use_one_heap();
    // Without this flag an unprivileged process may use neither Landlock nor seccomp.
    step("set no_new_privs", prctl::set_no_new_privs())?;
    let landlock = landlock(role).unwrap_or(RulesetStatus::NotEnforced);
    // Last, because it forbids most of the steps above.
    narrow(role)?;
    Ok(Extras { bounding_set_empty, landlock })
}

/// Gives up all but what `role` needs. Filters stack, so this can never give anything back.
pub fn narrow(role: Role) -> Result<(), LockError> {
    step("install the seccomp filter (this needs a kernel with CONFIG_SECCOMP_FILTER)", filter::install(role))
}

fn die_with(parent: Pid) -> Result<(), LockError> {
    step("ask to end with the parent", prctl::set_pdeathsig(Signal::SIGKILL))?;
    // No signal comes for a parent that ended before the request.
    step("end with the parent", if getppid() == parent { Ok(()) } else { Err("it is already gone") })
}

/// There is no limit on processes: the kernel counts those over everything that the user runs.
fn limit_resources(files: u64) -> Result<(), LockError> {
    for (name, resource, most) in [
        ("limit memory", Resource::RLIMIT_AS, MEMORY),
        ("limit processor time", Resource::RLIMIT_CPU, CPU_SECONDS),
        ("limit descriptors", Resource::RLIMIT_NOFILE, files + SPARE_DESCRIPTORS),
        ("turn off core dumps", Resource::RLIMIT_CORE, 0),
    ] {
        // Raising a hard limit takes a privilege, so a lower one stays.
        let most = most.min(step(name, getrlimit(resource))?.1);
        step(name, setrlimit(resource, most, most))?;
    }
    Ok(())
}

/// glibc reserves 64 MiB of address space for each further thread's heap, and reads files under
/// /sys and /proc to look after those heaps.
fn use_one_heap() {
    #[cfg(target_env = "gnu")]
    // SAFETY: takes two integers, and no other thread is allocating.
    unsafe {
        nix::libc::mallopt(nix::libc::M_ARENA_MAX, 1);
    }
}

/// A second wall behind seccomp. A ruleset with no rules denies everything that it handles.
fn landlock(role: Role) -> Result<RulesetStatus, RulesetError> {
    let tcp = match role {
        Role::Job | Role::Fetcher => AccessNet::BindTcp.into(),
        Role::Keeper | Role::Parser => AccessNet::BindTcp | AccessNet::ConnectTcp,
    };
    let rules = Ruleset::default().handle_access(AccessFs::from_all(ABI::V6))?.handle_access(tcp)?;
    Ok(rules.scope(Scope::from_all(ABI::V6))?.create()?.restrict_self()?.ruleset)
}
