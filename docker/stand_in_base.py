"""Makes a stand-in for the `rust` image out of this machine's toolchain, for where none can be pulled.

Usage: stand_in_base.py TAG PROFILE

The image also holds the dependencies as already compiled here, so that building the real
Dockerfile on it compiles only this workspace.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Iterable, Iterator
from pathlib import Path

PROGRAMS = ["sh", "bash", "cp", "mkdir", "ldd", "grep", "sort", "cc", "ld", "as", "ar"]
USR_MERGED = ["bin", "lib", "lib64"]


def output(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.strip()


def with_link_targets(path: Path) -> Iterator[Path]:
    path = path.parent.resolve() / path.name
    yield path
    if path.is_symlink():
        yield from with_link_targets(path.parent / os.readlink(path))


def with_libraries(programs: Iterable[Path]) -> Iterator[Path]:
    for program in programs:
        yield program
        linked = subprocess.run(["ldd", program], capture_output=True, text=True, check=False).stdout
        yield from map(Path, re.findall(r"(/\S+) \(0x", linked))


def toolchain(sysroot: Path) -> Iterator[Path]:
    gcc = Path(output("cc", "-print-libgcc-file-name")).parent
    libc = Path(output("cc", "-print-file-name=libc.so")).parent.resolve()
    helpers = [Path(output("cc", f"-print-prog-name={name}")) for name in ("cc1", "collect2")]
    programs = [Path(shutil.which(name) or name) for name in PROGRAMS]
    yield from with_libraries([*programs, *helpers, sysroot / "bin/cargo", sysroot / "bin/rustc"])
    yield from (sysroot / "lib").rglob("*")
    yield from with_libraries(sysroot.glob("lib/rustlib/*/bin/rust-lld"))
    yield Path(output("cc", "-print-file-name=liblto_plugin.so"))
    yield Path(output("cc", "-print-prog-name=lto-wrapper"))
    for pattern in ("crt*.o", "libgcc*"):
        yield from gcc.glob(pattern)
    for pattern in ("*crt*.o", "libc.so*", "libc_nonshared.a", "libm.so*", "libmvec.so*"):
        yield from libc.glob(pattern)
    for name in ("dl", "pthread", "rt", "util"):
        yield libc / f"lib{name}.a"


def dependencies(profile: str, cargo_home: Path) -> Iterator[Path]:
    """Every dependency's source, and what `cargo build` made of it."""
    for package in json.loads(output("cargo", "metadata", "--locked", "--format-version=1"))["packages"]:
        if package["source"]:
            source = Path(package["manifest_path"]).parent
            yield from source.rglob("*")
            yield cargo_home / "registry/cache" / source.parent.name / f"{source.name}.crate"
    yield from (cargo_home / "registry/index").rglob("*")
    yield from cargo_home.glob("config.toml")
    built = output("cargo", "build", "--locked", "--workspace", "--profile", profile, "--message-format=json")
    outside = [line for line in built.splitlines() if json.loads(line).get("package_id", "path").startswith("registry")]
    hashes = set(re.findall(r"-([0-9a-f]{16})\b", "\n".join(outside)))
    target = Path("target", "debug" if profile == "dev" else profile).resolve()
    for folder in ("deps", "build", ".fingerprint"):
        for entry in (target / folder).iterdir():
            if entry.name.split(".")[0][-16:] in hashes:
                yield from [entry, *entry.rglob("*")]


def main(tag: str, profile: str) -> int:
    sysroot = Path(output("rustc", "--print", "sysroot"))
    cargo_home = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"))
    wanted = [*toolchain(sysroot), *dependencies(profile, cargo_home)]
    paths = sorted({found for path in wanted if path.exists() for found in with_link_targets(path)})
    environment = (
        f"ENV PATH={sysroot}/bin:/usr/bin CARGO_HOME={cargo_home} CARGO_TARGET_DIR={Path('target').resolve()} "
        "CARGO_NET_OFFLINE=true CARGO_INCREMENTAL=0"
    )
    # Build stages inherit the label, by which the test clears them away.
    command = ["docker", "import", "--change", environment, "--change", f"LABEL stand-in={tag}", "-", tag]
    with (
        subprocess.Popen(command, stdin=subprocess.PIPE) as docker,
        tarfile.open(fileobj=docker.stdin, mode="w|", bufsize=1 << 20) as archive,
    ):
        for path in [Path("/tmp"), *(Path("/", name) for name in USR_MERGED), *paths]:
            archive.add(path, recursive=False)
    return docker.returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
