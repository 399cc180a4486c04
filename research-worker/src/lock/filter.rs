//! The seccomp allow-list. A system call that is not named here fails.

use std::collections::BTreeMap;

use nix::errno::Errno;
use nix::libc::{self, c_int, c_long};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use super::Role;

/// On this error alone, libc falls back from `clone3`, whose flags a filter cannot see, to `clone`.
pub const REFUSED: Errno = Errno::ENOSYS;

/// The bits of an argument that must have a value: its position, the mask, the value.
type Argument = (u8, c_int, c_int);
/// A call is allowed if all the arguments of any one of its entries match.
type Call = (c_long, &'static [Argument]);

const ALL: c_int = -1;
const NOT_CODE: &[Argument] = &[(2, libc::PROT_EXEC, 0)];

const EVERYONE: &[Call] = &[
    // Descriptors that are already open. Other `fcntl` commands can aim SIGIO at another process.
    (libc::SYS_read, &[]),
    (libc::SYS_write, &[]),
    (libc::SYS_close, &[]),
    (libc::SYS_fcntl, &[(1, ALL, libc::F_GETFD)]),
    // Memory, never executable.
    (libc::SYS_brk, &[]),
    (libc::SYS_mmap, NOT_CODE),
    (libc::SYS_mprotect, NOT_CODE),
    (libc::SYS_mremap, &[]),
    (libc::SYS_munmap, &[]),
    (libc::SYS_madvise, &[(2, ALL, libc::MADV_DONTNEED)]),
    // Time, chance and waiting.
    (libc::SYS_clock_gettime, &[]),
    (libc::SYS_getrandom, &[]),
    (libc::SYS_futex, &[]),
    (libc::SYS_sched_yield, &[]),
    (libc::SYS_restart_syscall, &[]),
    // Its own signals and its own end. No call sends a signal, so `abort` ends by a trap.
    (libc::SYS_rt_sigaction, &[]),
    (libc::SYS_rt_sigprocmask, &[]),
    (libc::SYS_rt_sigreturn, &[]),
    (libc::SYS_sigaltstack, &[]),
    (libc::SYS_setitimer, &[]),
    (libc::SYS_getpid, &[]),
    (libc::SYS_gettid, &[]),
    (libc::SYS_exit, &[]),
    (libc::SYS_exit_group, &[]),
    // Adding a filter, which can only forbid more.
    (libc::SYS_prctl, &[(0, ALL, libc::PR_SET_NO_NEW_PRIVS)]),
    (libc::SYS_seccomp, &[(0, ALL, libc::SECCOMP_SET_MODE_FILTER as c_int), (1, ALL, 0)]),
];

/// The flags that glibc and musl may add when they start a thread. None makes a namespace.
const THREAD_FLAGS: c_int = libc::CLONE_VM
    | libc::CLONE_FS
    | libc::CLONE_FILES
    | libc::CLONE_SIGHAND
    | libc::CLONE_SYSVSEM
    | libc::CLONE_SETTLS
    | libc::CLONE_PARENT_SETTID
    | libc::CLONE_CHILD_CLEARTID
    | libc::CLONE_DETACHED;
const STREAM: Argument = (1, !(libc::SOCK_CLOEXEC | libc::SOCK_NONBLOCK), libc::SOCK_STREAM);

const FETCHING: &[Call] = &[
    (libc::SYS_clone, &[(0, !THREAD_FLAGS, libc::CLONE_THREAD)]),
    (libc::SYS_set_robust_list, &[]),
    (libc::SYS_rseq, &[]),
    (libc::SYS_sched_getaffinity, &[]),
    // Protocol 0 is TCP. Other stream protocols, such as SCTP, would escape Landlock.
    (libc::SYS_socket, &[(0, ALL, libc::AF_INET), STREAM, (2, ALL, 0)]),
    (libc::SYS_socket, &[(0, ALL, libc::AF_INET6), STREAM, (2, ALL, 0)]),
    (libc::SYS_connect, &[]),
    (libc::SYS_sendto, &[]),
    (libc::SYS_recvfrom, &[]),
    (libc::SYS_ioctl, &[(1, ALL, libc::FIONBIO as c_int)]),
    (libc::SYS_setsockopt, &[(1, ALL, libc::SOL_SOCKET), (2, ALL, libc::SO_RCVTIMEO)]),
    (libc::SYS_setsockopt, &[(1, ALL, libc::SOL_SOCKET), (2, ALL, libc::SO_SNDTIMEO)]),
    (libc::SYS_setsockopt, &[(1, ALL, libc::IPPROTO_TCP), (2, ALL, libc::TCP_NODELAY)]),
    (libc::SYS_getsockopt, &[(1, ALL, libc::SOL_SOCKET), (2, ALL, libc::SO_ERROR)]),
    (libc::SYS_ppoll, &[]),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_poll, &[]),
    // For the keepers that it started as a job.
    (libc::SYS_wait4, &[]),
];

const FORKING: &[Call] = &[
    (libc::SYS_clone, &[(0, !(libc::CLONE_CHILD_SETTID | libc::CLONE_CHILD_CLEARTID), libc::SIGCHLD)]),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_fork, &[]),
    (libc::SYS_set_robust_list, &[]),
    (libc::SYS_set_tid_address, &[]),
    (libc::SYS_wait4, &[]),
    (libc::SYS_pipe2, &[]),
    // The child's own first steps. With a null third argument, `prlimit64` only reads.
    (libc::SYS_close_range, &[]),
    (libc::SYS_prlimit64, &[(2, ALL, 0)]),
    (libc::SYS_dup3, &[]),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_dup2, &[]),
    (libc::SYS_getppid, &[]),
    (libc::SYS_prctl, &[(0, ALL, libc::PR_SET_PDEATHSIG), (1, ALL, libc::SIGKILL)]),
];

pub fn install(role: Role) -> Result<(), seccompiler::Error> {
    let lists: &[&[Call]] = match role {
        Role::Job => &[EVERYONE, FETCHING, FORKING],
        Role::Fetcher => &[EVERYONE, FETCHING],
        Role::Keeper => &[EVERYONE, FORKING],
        Role::Parser => &[EVERYONE],
    };
    let mut allowed = BTreeMap::<c_long, Vec<SeccompRule>>::new();
    for (call, arguments) in lists.concat() {
        let rules = allowed.entry(call).or_default();
        if !arguments.is_empty() {
            rules.push(SeccompRule::new(arguments.iter().map(condition).collect::<Result<_, _>>()?)?);
        }
    }
    let otherwise = SeccompAction::Errno(REFUSED as u32);
    let filter = SeccompFilter::new(allowed, otherwise, SeccompAction::Allow, std::env::consts::ARCH.try_into()?)?;
    seccompiler::apply_filter(&BpfProgram::try_from(filter)?)
}

fn condition(&(position, mask, value): &Argument) -> Result<SeccompCondition, BackendError> {
    // A null pointer is zero in all 64 bits. Of an `int`, the kernel reads only the low 32.
    let width = if (mask, value) == (ALL, 0) { SeccompCmpArgLen::Qword } else { SeccompCmpArgLen::Dword };
    SeccompCondition::new(position, width, SeccompCmpOp::MaskedEq(i64::from(mask) as u64), value as u64)
}
