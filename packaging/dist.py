"""Packs the built programs into a release archive, and prints its path.

Usage: dist.py PROFILE
"""

import hashlib
import platform
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from notices import metadata, notices

PROGRAMS = ["butler", "research-worker"]
FILES = ["CHANGELOG.md", "LICENSE", "README.md", "packaging/butler.service"]
FOLDERS = ["docs", "identity", "skills"]
# Each under the name that its shell looks for.
COMPLETIONS = {"bash": "butler", "fish": "butler.fish", "zsh": "_butler"}


def gather(built: Path, into: Path) -> None:
    for file in [*(built / program for program in PROGRAMS), *map(Path, FILES)]:
        shutil.copy(file, into)
    for folder in FOLDERS:
        shutil.copytree(folder, into / folder)
    (into / "completions").mkdir()
    for shell, name in COMPLETIONS.items():
        (into / "completions" / name).write_bytes(subprocess.check_output([built / "butler", "completions", shell]))
    (into / "THIRD-PARTY.txt").write_text(notices(), encoding="utf-8")


def as_roots(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    """Unpacked by root, a file keeps its owner and mode, which must not be the builder's."""
    entry.uid = entry.gid = 0
    entry.uname = entry.gname = "root"
    entry.mode = 0o755 if entry.mode & 0o100 else 0o644
    return entry


def main(profile: str) -> None:
    version = next(package["version"] for package in metadata()["packages"] if package["name"] == "butler")
    name = f"butler-{version}-{platform.machine()}-linux"
    built = Path(metadata()["target_directory"], "debug" if profile == "dev" else profile)
    archive = built / f"{name}.tar.gz"
    with tempfile.TemporaryDirectory() as folder, tarfile.open(archive, "w:gz", compresslevel=6) as packed:
        gather(built, Path(folder))
        packed.add(folder, name, filter=as_roots)
    digest = hashlib.sha256(archive.read_bytes()).hexdigest()
    Path(f"{archive}.sha256").write_text(f"{digest}  {archive.name}\n")
    print(archive)


if __name__ == "__main__":
    main(*sys.argv[1:])
