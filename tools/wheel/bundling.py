"""Gives a module private copies of the toolchain's libraries.

A process may already hold another libstdc++, FFmpeg or protobuf, and the dynamic linker would use
its files or, if they were loaded globally, its symbols. So both files and symbols get new names.
"""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

from toolchain import Toolchain

_LIBGCC = "libgcc_s.so.1"
# NVIDIA's licence lets its libraries be passed on only as they are.
_NVJPEG = "libnvjpeg.so"
# FFmpeg and OpenCV link these for work that framefeed never asks for, and that no file can start:
# encoding AV1, shaders for Vulkan, and linear algebra. Each becomes a tiny placeholder. x265 cannot
# be one, as FFmpeg calls it whenever it lists its codecs.
_NEVER_CALLED = ("librav1e.", "libSvtAv1Enc.", "libshaderc.", "liblapack.", "libcblas.")
# ICU's 33 MB of tables serve only the rare encodings of a playlist, which framefeed refuses anyway.
# ICU finds no table in the placeholder, and returns an error.
_LEFT_OUT = (*_NEVER_CALLED, "libicudata.")


def bundle(built: Path, module: Path, folder: Path, toolchain: Toolchain) -> list[Path]:
    """Copies Bazel's output to `module`, and what it needs into `folder`, beside its package.

    Returns:
        The originals of the libraries that were copied.
    """
    shutil.copyfile(built, module)
    listing = subprocess.check_output(["ldd", built], text=True)
    linked = {
        name: Path(path).resolve() for name, path in re.findall(r"(\S+) => (.+) \(0x", listing)
    }
    own = {
        name: path
        for name, path in linked.items()
        if path.is_relative_to(toolchain.prefix.resolve())
    }
    nvjpeg = {name: path for name, path in linked.items() if name.startswith(_NVJPEG)}
    needed = _needed_by(module, {name: own[name] for name in own.keys() - nvjpeg.keys()}, toolchain)
    called = {name: path for name, path in needed.items() if not name.startswith(_LEFT_OUT)}

    folder.mkdir()
    copies = {name: folder / name.replace(".so", "-framefeed.so", 1) for name in needed}
    imported = toolchain.imported_symbols(module, *called.values())
    for name, path in needed.items():
        if name in called:
            shutil.copyfile(path, copies[name])
        else:
            _write_placeholder(copies[name], toolchain.defined_symbols(path) & imported, toolchain)
    for name, path in nvjpeg.items():
        shutil.copyfile(path, folder / name)

    # A process must have one unwinder, so whatever unwinds keeps the system's libgcc. The others
    # get the copy, since Highway needs arithmetic that an old system's lacks.
    unwinder = {symbol for symbol in toolchain.defined_symbols(own[_LIBGCC]) if "Unwind" in symbol}
    files = {module, *copies.values()}
    unwinding = {file for file in files if toolchain.imported_symbols(file) & unwinder}
    without_libgcc = {name: copy for name, copy in copies.items() if name != _LIBGCC}
    symbols = toolchain.defined_symbols(*without_libgcc.values())
    all_symbols = symbols | toolchain.defined_symbols(copies[_LIBGCC])
    _redirect(unwinding, without_libgcc, symbols, toolchain)
    _redirect(files - unwinding, copies, all_symbols, toolchain)
    return [*called.values(), *nvjpeg.values()]


def _needed_by(module: Path, own: dict[str, Path], toolchain: Toolchain) -> dict[str, Path]:
    """Those of `own` that it loads, leaving out what only a placeholder's original needs."""
    needed: dict[str, Path] = {}
    unvisited = [module]
    while unvisited:
        for name in toolchain.patchelf("--print-needed", unvisited.pop()).split():
            if name in own and name not in needed:
                needed[name] = own[name]
                if not name.startswith(_LEFT_OUT):
                    unvisited.append(own[name])
    return needed


def _write_placeholder(path: Path, symbols: set[str], toolchain: Toolchain) -> None:
    """A library in which each of these functions ends the process with its name."""
    with tempfile.NamedTemporaryFile("w", suffix=".c") as source:
        source.write("#include <stdio.h>\n#include <stdlib.h>\n")
        for symbol in sorted(symbols):
            message = f"framefeed's wheel does not carry {symbol}\\n"
            source.write(f'void {symbol}(void) {{ fputs("{message}", stderr); abort(); }}\n')
        source.flush()
        toolchain.run("gcc", "-shared", "-fPIC", "-o", path, source.name)


def _redirect(
    files: Iterable[Path], copies: dict[str, Path], symbols: set[str], toolchain: Toolchain
) -> None:
    """Makes the files use these copies, and private names for these symbols."""
    replacements = [
        word for old, new in copies.items() for word in ("--replace-needed", old, new.name)
    ]
    folder = next(iter(copies.values())).parent
    with tempfile.NamedTemporaryFile("w") as renames:
        renames.writelines(f"{symbol} ff.{symbol}\n" for symbol in sorted(symbols))
        renames.flush()
        for file in files:
            toolchain.run("strip", "--strip-unneeded", file)
            toolchain.patchelf("--rename-dynamic-symbols", renames.name, file)
            toolchain.patchelf(*replacements, file)
            toolchain.patchelf("--set-soname", file.name, file)
            # Unlike a RUNPATH, an RPATH goes before LD_LIBRARY_PATH.
            toolchain.patchelf("--force-rpath", "--set-rpath", f"$ORIGIN/../{folder.name}", file)
