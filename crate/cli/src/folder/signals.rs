//! The signals after which a run cleans up.

use std::{io, mem, ptr};

use signal_hook::{
    consts::{SIGHUP, SIGINT, SIGTERM},
    iterator::Signals,
};

/// Starts to catch them. Under `nohup`, SIGHUP stays ignored.
pub fn that_stop_a_run() -> io::Result<Signals> {
    Signals::new([SIGINT, SIGTERM].into_iter().chain((!is_hangup_ignored()).then_some(SIGHUP)))
}

#[allow(unsafe_code)]
fn is_hangup_ignored() -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills in the current one.
    unsafe {
        let mut current: libc::sigaction = mem::zeroed();
        libc::sigaction(SIGHUP, ptr::null(), &mut current) == 0 && current.sa_sigaction == libc::SIG_IGN
    }
}
