"""The licence texts of all that is compiled into the two programs, taken from the crates' own files."""

import functools
import json
import re
import subprocess
from pathlib import Path
from typing import Any

Json = dict[str, Any]
LICENCE_FILE = re.compile(r"(?i)((un)?licen[cs]es?|copying|copyright|notice)([-_.].*)?(?<!\.rs)")
OPENING = """\
Butler is under the MIT licence, in the file LICENSE. Its programs also hold the work of others, listed here.

The DejaVu Sans font, whose licence is below, under the crate dejavu.
The Unicode CLDR's table of Windows zone names, Copyright (c) Unicode, Inc., under the Unicode License v3, which is
below, under the crate icu_properties.
The Rust standard library, Copyright (c) The Rust Project Contributors, under the MIT licence or Apache-2.0.
SQLite and the IANA time zone database, which are in the public domain.

The source of each crate is at the address beside it, and is unchanged. A few crates come with no licence file. For
those, the usual text of the licence that they name applies, and is among the texts below.
"""


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], encoding="utf-8")


@functools.cache
def metadata() -> Any:
    return json.loads(cargo("metadata", "--format-version=1"))


def linked() -> list[Json]:
    """Leaves out what only runs during the build or the tests."""
    tree = cargo("tree", "--workspace", "--edges=normal,no-proc-macro", "--prefix=none")
    names = {tuple(line.split()[:2]) for line in tree.splitlines()}
    return [
        crate
        for crate in metadata()["packages"]
        if crate["source"] and (crate["name"], f"v{crate['version']}") in names
    ]


def licence_files(root: Path) -> list[Path]:
    """Code and data that a crate took from elsewhere have their licences in its subfolders."""
    named = (file for file in root.rglob("*") if any(map(LICENCE_FILE.fullmatch, file.relative_to(root).parts)))
    return sorted(file for file in named if file.is_file())


def notices() -> str:
    listing = []
    holders: dict[str, list[str]] = {}
    for crate in linked():
        title, root = f"{crate['name']} {crate['version']}", Path(crate["manifest_path"]).parent
        files = licence_files(root)
        authors = "" if files else f", by {', '.join(crate['authors']) or 'its contributors'}"
        listing.append(
            f"{title} ({crate['license']}){authors} {crate['repository'] or crate['homepage'] or ''}".strip()
        )
        for file in files:
            text = file.read_text(encoding="utf-8", errors="replace").strip()
            holders.setdefault(text, []).append(f"{title}: {file.relative_to(root)}")
    texts = ["\n".join(["=" * 80, *names, "-" * 80, text]) for text, names in holders.items()]
    return "\n\n".join([OPENING.strip(), "\n".join(listing), *texts]) + "\n"
