//! One harmless attempt at each forbidden act, for `selftest`.
//!
//! Unlocked, each either does nothing or is turned down for its arguments, so none dials, signals or
//! changes anything. Only the filter's own error counts as a refusal.

use nix::errno::Errno;
use nix::libc::{self, c_int, c_long};

use super::{Role, filter::REFUSED};

pub struct Probe {
    pub act: &'static str,
    /// The widest role in which the act is forbidden.
    pub role: Role,
    call: c_long,
    arguments: [c_long; 4],
}

impl Probe {
    pub fn refused(&self) -> bool {
        let [a, b, c, d] = self.arguments;
        // SAFETY: every pointer in `all` is null or a constant string that the kernel only reads, and
        // no call there changes memory or a descriptor that is in use.
        let result = unsafe { libc::syscall(self.call, a, b, c, d, 0 as c_long, 0 as c_long) };
        Errno::result(result) == Err(REFUSED)
    }
}

/// The probes, from the widest role to the narrowest.
pub fn all() -> Vec<Probe> {
    let int = |value: c_int| c_long::from(value);
    let (here, root, me) = (int(libc::AT_FDCWD), c"/".as_ptr() as c_long, c_long::from(std::process::id()));
    // Above the highest process id and descriptor that Linux gives out.
    let none = int(c_int::MAX);
    let socket = |family, kind, protocol| [int(family), int(kind), int(protocol), 0];
    let probe = |role, act, call, arguments| Probe { act, role, call, arguments };
    let job = |act, call, arguments| probe(Role::Job, act, call, arguments);
    vec![
        job("open a file", libc::SYS_openat, [here, root, int(libc::O_RDONLY), 0]),
        job("look up a path", libc::SYS_faccessat, [here, root, 0, 0]),
        job("create a folder", libc::SYS_mkdirat, [here, root, 0, 0]),
        job("run a program", libc::SYS_execve, [root, 0, 0, 0]),
        job("map executable memory", libc::SYS_mprotect, [0, 0, int(libc::PROT_EXEC), 0]),
        job("bind a port", libc::SYS_bind, [none, 0, 0, 0]),
        job("listen on a port", libc::SYS_listen, [none, 0, 0, 0]),
        job("open a UDP socket", libc::SYS_socket, socket(libc::AF_INET, libc::SOCK_DGRAM, 0)),
        job("open a raw socket", libc::SYS_socket, socket(libc::AF_INET, libc::SOCK_RAW, 0)),
        job("open a Unix socket", libc::SYS_socket, socket(libc::AF_UNIX, libc::SOCK_STREAM, 0)),
        job("open a Unix socket pair", libc::SYS_socketpair, socket(libc::AF_UNIX, libc::SOCK_STREAM, 0)),
        job("trace a process", libc::SYS_ptrace, [libc::PTRACE_PEEKDATA as c_long, none, 0, 0]),
        job("read a process's memory", libc::SYS_process_vm_readv, [me, 0, 0, 0]),
        job("write a process's memory", libc::SYS_process_vm_writev, [me, 0, 0, 0]),
        job("signal a process", libc::SYS_kill, [me, 0, 0, 0]),
        job("signal a thread", libc::SYS_tgkill, [me, me, 0, 0]),
        job("aim SIGIO at a process", libc::SYS_fcntl, [none, int(libc::F_SETOWN), 0, 0]),
        job("type into a terminal", libc::SYS_ioctl, [none, libc::TIOCSTI as c_long, 0, 0]),
        job("change a process's limits", libc::SYS_prlimit64, [none, 0, root, 0]),
        job("change user", libc::SYS_setresuid, [-1, -1, -1, 0]),
        job("set capabilities", libc::SYS_capset, [0; 4]),
        job("use io_uring", libc::SYS_io_uring_setup, [0; 4]),
        job("unshare a namespace", libc::SYS_unshare, [0; 4]),
        // The kernel rejects the flags of both `clone` calls, so nothing starts.
        job("clone into a namespace", libc::SYS_clone, [int(libc::CLONE_NEWUSER | libc::CLONE_FS), 0, 0, 0]),
        probe(Role::Parser, "start a thread while parsing", libc::SYS_clone, [int(libc::CLONE_THREAD), 0, 0, 0]),
        probe(Role::Parser, "use TCP while parsing", libc::SYS_socket, socket(libc::AF_INET, libc::SOCK_STREAM, 0)),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_probe_is_refused_in_an_unlocked_process() {
        // Some kernels are built without io_uring, and then answer as the filter does.
        let refused = all().into_iter().filter(|probe| probe.call != libc::SYS_io_uring_setup && probe.refused());
        assert_eq!(refused.map(|probe| probe.act).collect::<Vec<_>>(), [""; 0]);
    }
}
