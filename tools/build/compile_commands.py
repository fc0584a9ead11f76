"""Turns Bazel's compile actions, on standard input, into compile_commands.json."""

import json
import re
import sys
from pathlib import Path

GCC_ONLY = {"-fno-canonical-system-headers"}


def sources_of(arguments: list[str]) -> list[str]:
    """The compiled file, or the tests that a generated one includes."""
    source = arguments[arguments.index("-c") + 1]
    if not source.startswith("bazel-out/"):
        return [source]
    return re.findall(r'#include "(.*_test\.cc)"', Path(source).read_text())


def main(output_base: str, sysroot: str) -> None:
    commands = {}
    for action in json.load(sys.stdin)["actions"]:
        compiler, *arguments = action["arguments"]
        # The checkout has a link to bazel-out, but none to the other repositories.
        flags = [
            f"{output_base}/{flag}" if flag.startswith("external/") else flag
            for flag in arguments[: arguments.index("-c")]
            if flag not in GCC_ONLY
        ]
        for source in sources_of(arguments):
            commands[source] = {
                "directory": str(Path.cwd()),
                "file": source,
                "arguments": [compiler, f"--sysroot={sysroot}", *flags, "-c", source],
            }
    Path("compile_commands.json").write_text(json.dumps(list(commands.values()), indent=1))
    print(f"Wrote compile_commands.json, with {len(commands)} files.")


if __name__ == "__main__":
    main(*sys.argv[1:])
