"""Takes each rule in rules.toml out of a copy of the source, and prints a test that then fails.

Usage: run.py [--check] [WORDS]. With --check it only confirms that each edit still fits the source.
With WORDS it tries only the rules that say them.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COPY = ROOT / "target/mutations"
# A worker without its guard dials whatever a test names, so the tests get a network with loopback only.
ALONE = ["unshare", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "-"]


@dataclass
class Rule:
    says: str
    file: str
    edit: list[str]
    tests: list[str]

    def removed(self) -> str:
        source, (old, new) = (ROOT / self.file).read_text(), self.edit
        if source.count(old) != 1:
            sys.exit(f"“{self.says}”: {self.file} must hold `{old}` exactly once. Correct mutations/rules.toml")
        return source.replace(old, new)


def copy_source() -> None:
    for name in subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines():
        copy = COPY / name
        if not copy.exists() or copy.read_bytes() != (ROOT / name).read_bytes():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy)


def failures(tests: list[str]) -> list[str]:
    """The tests that fail in the copy. One that does not compile proves nothing, so that is an error."""
    test = ["cargo", "test", "--locked", "--workspace", "--tests"]
    for build in (["cargo", "build", "--locked", "--workspace"], [*test, "--no-run"]):
        built = subprocess.run(build, cwd=COPY, capture_output=True, text=True, check=False)
        if built.returncode:
            sys.exit(built.stderr)
    command = [*ALONE, *test, "--offline", "--no-fail-fast", "--", "--test-threads=8", *tests]
    ran = subprocess.run(command, cwd=COPY, capture_output=True, text=True, check=False)
    outcomes = re.findall(r"^test (\S+) \.\.\. (ok|FAILED)$", ran.stdout, re.MULTILINE)
    if not outcomes:
        sys.exit(f"No test ran for {tests}. This needs root, for its own network.\n{ran.stderr}")
    return sorted(name for name, outcome in outcomes if outcome == "FAILED")


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--check", action="store_true")
    parser.add_argument("words", nargs="?", default="")
    arguments = parser.parse_args()
    rules = [Rule(**table) for table in tomllib.loads((ROOT / "mutations/rules.toml").read_text())["rule"]]
    edited = [(rule, rule.removed()) for rule in rules if re.search(arguments.words, rule.says)]
    if arguments.check:
        return
    copy_source()
    if broken := failures([test for rule, _ in edited for test in rule.tests]):
        sys.exit(f"These fail with every rule in place: {broken}")
    unnoticed = 0
    for rule, source in edited:
        (COPY / rule.file).write_text(source)
        failed = failures(rule.tests)
        copy_source()
        print(f"{rule.says}: {failed[0] if failed else 'NO TEST FAILS'}", flush=True)
        unnoticed += not failed
    sys.exit(f"{unnoticed} of {len(edited)} rules can go unnoticed" if unnoticed else 0)


if __name__ == "__main__":
    main()
