"""Runs a program under the system-call filter that systemd makes of a unit, built with the same library.

Usage: confined.py UNIT PROGRAM ARGUMENT...
"""

import ctypes
import errno
import os
import subprocess
import sys
from pathlib import Path

ALLOW = 0x7FFF0000
FAIL_WITH = 0x00050000
KILL = 0x80000000
# A service starts as its own user, but a worker that a test starts as root has to become one.
LEAVING_ROOT = {"setgroups", "setresgid", "setresuid", "fchown"}


def calls(name: str) -> set[str]:
    if not name.startswith("@"):
        return {name}
    listing = subprocess.check_output(["systemd-analyze", "syscall-filter", name], text=True)
    members = (line.strip() for line in listing.splitlines()[1:])
    return {call for member in members if member and not member.startswith("#") for call in calls(member)}


def main(unit: str, program: str, *arguments: str) -> None:
    allowed, otherwise = calls("@default"), KILL
    for key, _, value in (line.partition("=") for line in Path(unit).read_text().splitlines()):
        if key == "SystemCallErrorNumber":
            otherwise = FAIL_WITH | getattr(errno, value)
        elif key == "SystemCallFilter":
            named = {call for name in value.removeprefix("~").split() for call in calls(name)}
            allowed = allowed - named if value.startswith("~") else allowed | named
    seccomp = ctypes.CDLL("libseccomp.so.2")
    seccomp.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(seccomp.seccomp_init(ctypes.c_uint32(otherwise)))
    for call in allowed | (LEAVING_ROOT if os.geteuid() == 0 else set()):
        seccomp.seccomp_rule_add(rules, ALLOW, seccomp.seccomp_syscall_resolve_name(call.encode()), 0)
    if seccomp.seccomp_load(rules) != 0:
        sys.exit("the filter could not be loaded")
    os.execv(program, [program, *arguments])


if __name__ == "__main__":
    main(*sys.argv[1:])
