"""The licences of what a wheel carries, gathered from the conda packages that it came from."""

import functools
import json
import re
import shutil
from pathlib import Path
from typing import Any, NamedTuple

# Their code is compiled into the module.
_COMPILED_IN = ("cli11", "nanobind")
# These packages leave their licence's text to another that is built from the same source.
_TEXT_IS_IN = {"libfreetype6": "freetype"}
# This package only names its licence, whose text is at the end of one of its files.
_FILE_WITH_TEXT = {"pugixml": "include/pugixml.hpp"}

_PREFACE = """\
This wheel carries the software below, as conda-forge built it. The folder of each name holds its
licence. Its recipe at conda-forge, under the same version and build, names its source. The
libraries' file and symbol names were changed, so that they cannot clash with other copies.

"""


class Package(NamedTuple):
    name: str
    release: str
    license: str
    texts: list[Path]
    libraries: list[str]

    @property
    def is_gpl(self) -> bool:
        """Whether every choice that its licence offers is the GPL, without an exception."""
        choices = re.split(r"\s+or\s+", self.license, flags=re.IGNORECASE)
        return all(re.search(r"(?<!L)GPL", one) and " WITH " not in one for one in choices)


def packages_of(libraries: list[Path], prefix: Path) -> list[Package]:
    """The packages that hold these libraries, and those that the module is made of."""
    held: dict[tuple[Path, str], list[str]] = {(prefix, name): [] for name in _COMPILED_IN}
    foreign = []
    for library in libraries:
        home = next((path for path in library.parents if (path / "conda-meta").is_dir()), None)
        if home is None:
            # Only nvJPEG may come from elsewhere: TOOLKIT/targets/SYSTEM/lib.
            texts = [library.parents[3] / "EULA.txt"]
            foreign.append(Package("cuda", "toolkit", "NVIDIA's EULA", texts, [library.name]))
            continue
        file = str(library.relative_to(home))
        name = next(name for name, record in _records(home).items() if file in record["files"])
        held.setdefault((home, name), []).append(library.name)
    return sorted([*foreign, *(_package(*place, files) for place, files in held.items())])


def write(packages: list[Package], folder: Path) -> None:
    entries = []
    for package in packages:
        (folder / package.name).mkdir(parents=True)
        for text in package.texts:
            copy = folder / package.name / text.name
            if text.is_dir():
                shutil.copytree(text, copy)
            else:
                shutil.copyfile(text, copy)
        files = " ".join(sorted(package.libraries)) or "compiled in"
        entries.append(f"{package.name} {package.release}\n  {package.license}\n  {files}\n")
    (folder / "THIRD-PARTY.txt").write_text(_PREFACE + "".join(entries))


@functools.cache
def _records(prefix: Path) -> dict[str, Any]:
    records = (json.loads(path.read_bytes()) for path in prefix.glob("conda-meta/*.json"))
    return {record["name"]: record for record in records}


def _package(prefix: Path, name: str, libraries: list[str]) -> Package:
    record = _records(prefix)[name]
    with_text = _records(prefix)[_TEXT_IS_IN.get(name, name)]
    download = Path(with_text["extracted_package_dir"])
    installed = [prefix / file for file in with_text["files"] if file.startswith("share/licenses/")]
    texts = sorted(download.glob("info/licenses/*")) or installed
    if name in _FILE_WITH_TEXT:
        texts.append(prefix / _FILE_WITH_TEXT[name])
    if not texts:
        raise FileNotFoundError(
            f"the licence of {name} is not in {download}. Delete {prefix} to have it "
            "installed again"
        )
    release = f"{record['version']} {record['build']}"
    return Package(name, release, record["license"], texts, libraries)
