"""Builds this platform's packages into a directory: the wheel, two npm packages, and the archive for cargo-binstall.

    python3 -m pip install --requirement packaging/requirements.txt
    python3 packaging/build.py dist

The program is compiled once, for the wheel. With --program, the npm packages and the archive are made from a program
that is already built, and there is no wheel.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import tomllib
import zipfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
CRATE: dict[str, Any] = tomllib.loads((ROOT / "Cargo.toml").read_text(encoding="utf-8"))["package"]
PROGRAM = "git-ctx.exe" if sys.platform == "win32" else "git-ctx"
# Each Rust target, with Node's names for its system and its processor.
PLATFORMS = {
    "x86_64-unknown-linux-gnu": ("linux", "x64"),
    "aarch64-unknown-linux-gnu": ("linux", "arm64"),
    "x86_64-apple-darwin": ("darwin", "x64"),
    "aarch64-apple-darwin": ("darwin", "arm64"),
    "x86_64-pc-windows-msvc": ("win32", "x64"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("--program", type=Path)
    arguments = parser.parse_args()
    target = subprocess.check_output(["rustc", "--print", "host-tuple"], text=True).strip()
    if target not in PLATFORMS:
        sys.exit(f"There are no packages for {target}.")
    out = arguments.out.resolve()
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        program = arguments.program or build_wheel(out, Path(scratch))
        write_archive(program, target, out)
        pack_platform(program, target, Path(scratch, "platform"), out)
        pack_launcher(Path(scratch, "launcher"), out)


def build_wheel(out: Path, scratch: Path) -> Path:
    """Returns the program from the wheel."""
    # Zig links against glibc 2.17, whichever one this machine has, and maturin checks that nothing newer is needed.
    portable = ["--zig", "--compatibility", "manylinux2014"] if sys.platform == "linux" else []
    maturin = [sys.executable, "-m", "maturin", "build", "--release", "--out", str(scratch), *portable]
    subprocess.run(maturin, cwd=ROOT, check=True, env={**os.environ, "CARGO_ZIGBUILD_PYTHON_PATH": sys.executable})
    [wheel] = scratch.glob("*.whl")
    with zipfile.ZipFile(shutil.copy(wheel, out)) as files:
        [member] = (name for name in files.namelist() if name.endswith(f".data/scripts/{PROGRAM}"))
        program = Path(files.extract(member, scratch))
    program.chmod(0o755)
    return program


def write_archive(program: Path, target: str, out: Path) -> None:
    """Its name and layout are those that `package.metadata.binstall` in Cargo.toml gives."""
    with tarfile.open(out / f"git-ctx-{target}.tar.gz", "w:gz") as archive:
        archive.add(program, PROGRAM)
        for name in ["LICENSE", "README.md"]:
            archive.add(ROOT / name, name)


def pack_platform(program: Path, target: str, folder: Path, out: Path) -> None:
    system, processor = PLATFORMS[target]
    folder.mkdir()
    shutil.copy(program, folder / PROGRAM)
    manifest = {"name": platform_package(target), "os": [system], "cpu": [processor], "preferUnplugged": True}
    pack(folder, manifest | ({"libc": ["glibc"]} if system == "linux" else {}), out)


def pack_launcher(folder: Path, out: Path) -> None:
    shutil.copytree(ROOT / "packaging" / "npm", folder)
    shutil.copy(ROOT / "README.md", folder)
    manifest = json.loads((folder / "package.json").read_text(encoding="utf-8"))
    manifest["optionalDependencies"] = {platform_package(target): CRATE["version"] for target in PLATFORMS}
    pack(folder, manifest, out)


def platform_package(target: str) -> str:
    return "-".join(["git-ctx", *PLATFORMS[target]])


def pack(folder: Path, manifest: dict[str, Any], out: Path) -> None:
    shared = {key: CRATE[key] for key in ["version", "description", "license", "keywords", "repository"] if key in CRATE}
    (folder / "package.json").write_text(json.dumps(manifest | shared, indent=2) + "\n", encoding="utf-8")
    shutil.copy(ROOT / "LICENSE", folder)
    npm = shutil.which("npm") or sys.exit("npm is not on PATH.")
    subprocess.run([npm, "pack", "--silent", "--pack-destination", str(out)], cwd=folder, check=True)


if __name__ == "__main__":
    main()
