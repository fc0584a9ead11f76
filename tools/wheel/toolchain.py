"""The conda environment that a wheel is built in."""

import platform
import re
import subprocess
from pathlib import Path


class Toolchain:
    def __init__(self, prefix: Path) -> None:
        self.prefix = prefix

    def run(self, program: str, *arguments: str | Path) -> str:
        """Runs one of its compilers or binutils, and gives what that printed."""
        path = self.prefix / f"bin/{platform.machine()}-conda-linux-gnu-{program}"
        return subprocess.check_output([path, *arguments], text=True)

    def patchelf(self, *arguments: str | Path) -> str:
        return subprocess.check_output([self.prefix / "bin/patchelf", *arguments], text=True)

    def defined_symbols(self, *files: Path) -> set[str]:
        listing = self.run("nm", "--dynamic", "--defined-only", "--without-symbol-versions", *files)
        # Absolute symbols are version names, and the linker defines the others in every file.
        symbols = set(re.findall(r"^[0-9a-f]+ [^A] (\S+)$", listing, re.MULTILINE))
        return symbols - {"_init", "_fini", "_end", "_edata", "__bss_start"}

    def imported_symbols(self, *files: Path) -> set[str]:
        options = "--dynamic", "--undefined-only", "--without-symbol-versions", "--just-symbols"
        return set(self.run("nm", *options, *files).split())
