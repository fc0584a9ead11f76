"""Writes docs/api.md from the package's signatures and docstrings.

Usage: python tools/api_page.py. It only parses the sources, so it needs no build, torch or Ray.
"""

import ast
import copy
import functools
import itertools
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs/api.md"
MODULES = ["", ".torch", ".registry", ".lerobot", ".ray", ".options"]
COMPONENTS = [".datasets", ".samplers", ".orders", ".transforms", ".batch_transforms"]
OPERATORS = {"__call__", "__getitem__", "__iter__", "__len__"}
LINE_LENGTH = 100

OPENING = """\
# Python API

<!-- `python tools/api_page.py` writes this page from the docstrings. Do not edit. -->

This page has every public class and function, with the text that `help()` shows.
[Python](python.md) is the guide, and [Compatibility](compatibility.md) covers `framefeed.compat`.

```python
import framefeed

with framefeed.VideoReader("a.mp4") as video:
    print(len(video), video.fps, video[0].shape)
```
"""

COMPONENTS_OPENING = """\
## Components

Each dataset, sampler, order and transform is [a typed class](configs.md#in-python), whose keywords
are its keys in [the reference](reference.md). What follows is only what Python adds to that: the
options that may be given by position, and the classes of nested maps.
"""


@functools.cache
def parsed(module: str) -> ast.Module:
    path = ROOT / "python" / module.replace(".", "/")
    return ast.parse(
        (path / "__init__.py" if path.is_dir() else path.with_suffix(".py")).read_text()
    )


def public_names(module: str) -> list[str]:
    for node in parsed(module).body:
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "__all__":
            return list(ast.literal_eval(node.value))
    raise ValueError(f"{module} has no __all__")


def definitions(body: list[ast.stmt]) -> dict[str, tuple[ast.stmt, str]]:
    """Each name with its docstring. The last overload, which is the implementation, stands."""
    found: dict[str, tuple[ast.stmt, str]] = {}
    for node, after in itertools.zip_longest(body, body[1:]):
        if isinstance(node, ast.ClassDef | ast.FunctionDef):
            if not any(ast.unparse(each).endswith(".setter") for each in node.decorator_list):
                found[node.name] = node, ast.get_docstring(node) or ""
        elif isinstance(node, ast.Assign):
            found[ast.unparse(node.targets[0])] = node, ""
        elif isinstance(node, ast.AnnAssign):
            text = ast.get_docstring(ast.Module([after], [])) if after else None
            found[ast.unparse(node.target)] = node, text or ""
    return found


def find(module: str, name: str) -> tuple[str, ast.stmt, str] | None:
    """Follows imports to a name's module, definition and docstring, if it is framefeed's own."""
    if definition := definitions(parsed(module).body).get(name):
        return module, *definition
    for node in ast.walk(parsed(module)):
        if isinstance(node, ast.ImportFrom) and any(alias.name == name for alias in node.names):
            origin = node.module or ""
            return find(origin, name) if origin.startswith("framefeed.") else None
    return None


def members_of(module: str, node: ast.ClassDef) -> dict[str, tuple[ast.stmt, str]]:
    """With those of its private bases. A public base has an entry of its own."""
    members: dict[str, tuple[ast.stmt, str]] = {}
    for base in node.bases:
        home, definition, _ = find(module, ast.unparse(base)) or ("", None, "")
        if isinstance(definition, ast.ClassDef) and "._" in home:
            members |= members_of(home, definition)
    return members | definitions(node.body)


def parameters_of(function: ast.FunctionDef) -> list[str]:
    arguments = copy.deepcopy(function.args)
    for names in arguments.posonlyargs, arguments.args:
        names[:] = [argument for argument in names if argument.arg not in ("self", "cls")]
    parts, depth = [""], 0
    for letter in ast.unparse(arguments):
        depth += (letter in "([{") - (letter in ")]}")
        if letter == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += letter
    return [re.sub(r"(: [^=]+)=", r"\1 = ", part.strip(), count=1) for part in parts if part]


def call(name: str, parameters: list[str], result: ast.expr | None = None) -> str:
    returns = ast.unparse(result) if result else "None"
    end = ")" if returns == "None" else f") -> {returns}"
    line = f"{name}({', '.join(parameters)}{end}"
    if len(line) <= LINE_LENGTH:
        return line
    return f"{name}(\n" + "".join(f"    {parameter},\n" for parameter in parameters) + end


def prose(docstring: str) -> str:
    """Markdown, in which a section such as `Args:` is a list."""
    blocks = []
    for block in docstring.split("\n\n"):
        title, _, rest = block.partition("\n")
        if re.fullmatch(r"[A-Z]\w+:", title):
            items = (
                " ".join(item.split()) for item in re.split(r"\n(?=\S)", textwrap.dedent(rest))
            )
            block = "\n".join(re.sub(r"^([*\w, ]+): |^", _as_item, item) for item in items)
            blocks += [] if title == "Args:" else [title]
        blocks.append(block)
    return "\n\n".join(blocks)


def _as_item(start: re.Match[str]) -> str:
    return f"- `{start[1]}`: " if start[1] else "- "


def anchor(heading: str) -> str:
    return heading.replace(".", "").lower()


def describe_member(name: str, node: ast.stmt, docstring: str) -> Iterator[str]:
    if isinstance(node, ast.FunctionDef):
        if any("property" in ast.unparse(each) for each in node.decorator_list):
            signature = f"{name}: {ast.unparse(node.returns)}" if node.returns else name
        else:
            signature = re.sub(r"\s+", " ", call(name, parameters_of(node), node.returns))
            signature = signature.replace("( ", "(").replace(", )", ")")
        yield f"**`{signature}`** {prose(docstring)}".strip()
    elif isinstance(node, ast.Assign):
        yield f"**`{ast.unparse(node)}`**"
    elif docstring:
        yield f"**`{name}`** {prose(docstring)}"


def describe_class(module: str, name: str, node: ast.ClassDef, docstring: str) -> Iterator[str]:
    members = members_of(module, node)
    bases = [ast.unparse(base) for base in node.bases]
    constructor, _ = members.get("__init__", (None, ""))
    # What matters of an exception is its bases, by which it can be caught.
    if isinstance(constructor, ast.FunctionDef) and not name.endswith("Error"):
        signature = call(name, parameters_of(constructor))
    elif "NamedTuple" in bases or any("dataclass" in ast.unparse(d) for d in node.decorator_list):
        fields = [ast.unparse(each) for each in node.body if isinstance(each, ast.AnnAssign)]
        signature = call(name, ["*" if "KW_ONLY" in field else field for field in fields])
    else:
        signature = f"class {name}({', '.join(bases)})"
    yield f"```py\n{signature}\n```"
    yield prose(docstring)
    for base in bases:
        if constructor and base.startswith("framefeed."):
            yield f"It also has the members of [`{base}`](#{anchor(base)})."
    for member, definition in members.items():
        if member in OPERATORS or not member.startswith("_"):
            yield from describe_member(member, *definition)


def describe_module(module: str) -> Iterator[str]:
    yield f"## {module}"
    yield prose(ast.get_docstring(parsed(module)) or "")
    names = [name for name in public_names(module) if f".{name}" not in MODULES + COMPONENTS]
    if len(names) > 2:
        yield ",\n".join(f"[`{name}`](#{anchor(module + name)})" for name in names) + "."
    for name in names:
        found = find(module, name)
        if found is None:
            raise ValueError(f"{module}.{name} has no definition that can be shown")
        home, node, docstring = found
        yield f"### {module}.{name}"
        if name == "ConfigKeys":
            yield f"{docstring} [The reference](reference.md#the-loader) describes them."
        elif isinstance(node, ast.ClassDef):
            yield from describe_class(home, name, node, docstring)
        elif isinstance(node, ast.FunctionDef):
            yield f"```py\n{call(name, parameters_of(node), node.returns)}\n```"
            yield prose(docstring)
        else:
            yield prose(docstring)


def describe_components(module: str) -> Iterator[str]:
    calls, nested = [], []
    for node in parsed(module).body:
        if isinstance(node, ast.ClassDef):
            for each in node.body:
                if isinstance(each, ast.ClassDef):
                    name = f"{node.name}.{each.name}"
                    blocks = describe_class(module, name, each, ast.get_docstring(each) or "")
                    nested += [f"#### {name}", *blocks]
                elif isinstance(each, ast.FunctionDef) and each.args.args[1:]:
                    leading = ", ".join(argument.arg for argument in each.args.args[1:])
                    calls.append(f"[`{node.name}({leading})`](reference.md#{node.name.lower()})")
    yield f"### {module}"
    yield ",\n".join(calls) + "." if calls else "All options are keywords."
    yield from nested


def page() -> str:
    blocks = [OPENING]
    for module in MODULES:
        blocks += describe_module("framefeed" + module)
    blocks.append(COMPONENTS_OPENING)
    for module in COMPONENTS:
        blocks += describe_components("framefeed" + module)
    return "\n\n".join(block.strip() for block in blocks if block) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page())
