//! The filter's list as an arm64 build has it, checked on any processor against the kernel's table.

use std::process::Command;

/// Calls that only x86-64 has, each with what the C library calls for the same job on arm64.
const REPLACED: [(&str, &str); 3] = [("poll", "ppoll"), ("fork", "clone"), ("dup2", "dup3")];
const ONLY_X86: &str = r#"#[cfg(target_arch = "x86_64")]"#;

/// arm64 uses the kernel's generic table, with these optional parts.
fn table() -> Vec<String> {
    let parts = ["RENAMEAT", "NEW_STAT", "SET_GET_RLIMIT", "SYS_CLONE3"].map(|part| format!("-D__ARCH_WANT_{part}"));
    let macros = ["-E", "-dM", "-include", "asm-generic/unistd.h", "-x", "c", "/dev/null"];
    let defined = String::from_utf8(Command::new("cc").args(parts).args(macros).output().unwrap().stdout).unwrap();
    defined.lines().filter_map(|line| Some(line.strip_prefix("#define __NR_")?.split(' ').next()?.into())).collect()
}

/// Each call that `source` names, and whether it is there for x86-64 alone.
fn calls(source: &str) -> Vec<(&str, bool)> {
    let pieces: Vec<_> = source.split("libc::SYS_").collect();
    let is_x86 = |before: &str| before.trim_end_matches(['(', ' ', '\n']).ends_with(ONLY_X86);
    pieces.windows(2).map(|pair| (pair[1].split([',', ' ', ')']).next().unwrap(), is_x86(pair[0]))).collect()
}

#[test]
fn each_role_has_on_arm64_all_that_it_has_on_x86_and_nothing_that_arm64_lacks() {
    let table = table();
    let exists = |call: &str| table.iter().any(|known| known == call);
    assert!(exists("openat") && !exists("open") && !exists("epoll_wait"), "this is not the generic table: {table:?}");
    let lists: Vec<_> = include_str!("../../src/lock/filter.rs").split(": &[Call] = ").skip(1).map(calls).collect();
    assert!(lists.len() >= 3 && lists.iter().all(|list| !list.is_empty()));
    for list in lists.iter().chain([&calls(include_str!("../../src/lock/probes.rs"))]) {
        for &(call, only_x86) in list {
            assert_eq!(exists(call), !only_x86, "{call}");
            let is_replaced = REPLACED.iter().any(|&(old, new)| old == call && list.contains(&(new, false)));
            assert!(!only_x86 || is_replaced, "nothing in the same list does the work of {call} on arm64");
        }
    }
}
