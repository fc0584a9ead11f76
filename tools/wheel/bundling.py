"""Gives a module private copies of the toolchain's libraries.

A process may already hold another libstdc++, FFmpeg or protobuf, and the dynamic linker would use
its files or, if they were loaded globally, its symbols. So both files and symbols get new names.
"""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

# A process must have one unwinder, so this one comes from the system.
SHARED_WITH_THE_SYSTEM = {"libgcc_s.so.1"}


def bundle(module: Path, folder: Path, prefix: Path) -> None:
    """Copies what `module` needs from `prefix` into `folder`, which lies beside its package."""
    linked = dict(re.findall(r"(\S+) => (.+) \(0x", _run("ldd", module)))
    needed = {
        name: path
        for name, path in linked.items()
        if Path(path).resolve().is_relative_to(prefix.resolve())
        and name not in SHARED_WITH_THE_SYSTEM
        and not name.startswith("libnvjpeg.so")
    }
    private = {name: name.replace(".so", "-framefeed.so", 1) for name in needed}
    folder.mkdir()
    libraries = [shutil.copyfile(path, folder / private[name]) for name, path in needed.items()]

    # NVIDIA's licence lets its libraries be passed on only as they are.
    for name in linked:
        if name.startswith("libnvjpeg.so"):
            shutil.copyfile(linked[name], folder / name)

    binutils = f"{prefix}/bin/x86_64-conda-linux-gnu-"
    listing = _run(
        binutils + "nm", "--dynamic", "--defined-only", "--without-symbol-versions", *libraries
    )
    # Absolute symbols are version names, and the linker defines the others in every file.
    symbols = set(re.findall(r"^[0-9a-f]+ [^A] (\S+)$", listing, re.MULTILINE))
    symbols -= {"_init", "_fini", "_end", "_edata", "__bss_start"}
    replacements = [word for old, new in private.items() for word in ("--replace-needed", old, new)]
    patchelf = prefix / "bin/patchelf"
    with tempfile.NamedTemporaryFile("w") as renames:
        renames.writelines(f"{symbol} ff.{symbol}\n" for symbol in sorted(symbols))
        renames.flush()
        for file in [module, *libraries]:
            _run(binutils + "strip", "--strip-unneeded", file)
            _run(patchelf, "--rename-dynamic-symbols", renames.name, file)
            _run(patchelf, *replacements, file)
            _run(patchelf, "--set-soname", file.name, file)
            # Unlike a RUNPATH, an RPATH goes before LD_LIBRARY_PATH.
            _run(patchelf, "--force-rpath", "--set-rpath", f"$ORIGIN/../{folder.name}", file)


def _run(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)
