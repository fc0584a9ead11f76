"""Adds to the site the README, and the files outside `docs` that the manual links to."""

import re
from pathlib import Path
from typing import Any

from mkdocs.structure.files import File, InclusionLevel

ROOT = Path(__file__).parents[1]
PAGES = {
    "README.md": "index.md",
    "CONTRIBUTING.md": "contributing.md",
    "CHANGELOG.md": "changelog.md",
}
LINK_OUTSIDE = re.compile(r"\]\(\.\./([^)]+)\)")


def on_files(files: Any, config: Any) -> None:
    linked = {
        path
        for page in files.documentation_pages()
        for path in LINK_OUTSIDE.findall(page.content_string)
    }
    for path in linked:
        files.append(
            File.generated(
                config,
                f"files/{path}.md",
                content=_page_of(ROOT / path),
                inclusion=InclusionLevel.NOT_IN_NAV,
            )
        )
    for source, name in PAGES.items():
        text = (ROOT / source).read_text().replace("](docs/", "](")
        for other, page in PAGES.items():
            text = text.replace(f"]({other}", f"]({page}")
        files.append(File.generated(config, name, content=text))


def on_page_markdown(markdown: str, **_: Any) -> str:
    return LINK_OUTSIDE.sub(r"](files/\1.md)", markdown)


def _page_of(path: Path) -> str:
    """A file's text, or the names in a folder."""
    title = f"# {path.relative_to(ROOT)}\n\n"
    if path.is_dir():
        return title + "".join(f"- `{entry.name}`\n" for entry in sorted(path.iterdir()))
    return f"{title}```{path.suffix[1:]}\n{path.read_text()}```\n"
