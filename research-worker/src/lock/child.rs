//! A copy of the worker under a narrower lock, joined to its parent by two pipes and nothing else.

use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::AsRawFd;
use std::time::Duration;

use nix::libc;
use nix::sys::signal::Signal;
use nix::sys::wait::{WaitStatus, waitpid};
use nix::unistd::{ForkResult, Pid, dup2_stderr, dup2_stdin, dup2_stdout, fork, getpid};

use super::{LockError, Role, descriptors, die_with, narrow, step};

pub struct Child {
    pid: Pid,
    pub input: PipeWriter,
    pub output: PipeReader,
}

impl Child {
    /// Runs `serve` in a new process, which inherits the whole lock.
    pub fn start(role: Role, serve: fn(PipeReader, PipeWriter)) -> io::Result<Self> {
        let (child_input, input) = io::pipe()?;
        let (output, child_output) = io::pipe()?;
        let parent = getpid();
        // SAFETY: a fork is sound when there is no other thread to hold a lock. Only a fetcher starts
        // threads, and a fetcher's filter refuses this call.
        if let ForkResult::Parent { child } = unsafe { fork() }? {
            return Ok(Self { pid: child, input, output });
        }
        // The child must never return or unwind into its parent's code, whose descriptors it closes.
        let served = std::panic::catch_unwind(|| {
            isolate(role, parent, &child_input, &child_output).map(|()| serve(child_input, child_output))
        });
        // SAFETY: ends the process at once, without flushing its copies of the parent's buffers.
        unsafe { libc::_exit(i32::from(!matches!(served, Ok(Ok(()))))) }
    }

    /// Closes the pipes, which ends an idle child. Returns whether it had run out of processor time.
    pub fn finish(self) -> bool {
        drop((self.input, self.output));
        matches!(waitpid(self.pid, None), Ok(WaitStatus::Signaled(_, Signal::SIGPROF, _)))
    }
}

fn isolate(role: Role, parent: Pid, input: &PipeReader, output: &PipeWriter) -> Result<(), LockError> {
    // The kernel does not pass this request on to a child.
    die_with(parent)?;
    // The standard streams lead to the bot. They are replaced rather than closed, so that no later
    // pipe takes their numbers, and by a reading end, so that what a library prints goes nowhere.
    step("leave the bot's pipe", dup2_stdin(input).and(dup2_stdout(input)).and(dup2_stderr(input)))?;
    descriptors::close_all_but(&[input.as_raw_fd(), output.as_raw_fd()])?;
    narrow(role)
}

/// Has the kernel end this process after `time` more on a processor. No other process can, because
/// none may send a signal.
pub fn end_after_computing(time: Duration) -> io::Result<()> {
    let after = |seconds: u64| libc::timeval { tv_sec: seconds as _, tv_usec: 0 };
    let timer = libc::itimerval { it_interval: after(0), it_value: after(time.as_secs()) };
    // SAFETY: `timer` outlives the call, and a null pointer declines the old value.
    let result = unsafe { libc::syscall(libc::SYS_setitimer, libc::ITIMER_PROF, &raw const timer, 0usize) };
    Ok(nix::errno::Errno::result(result).map(drop)?)
}
