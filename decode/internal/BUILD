"""The parts of the readers. FFmpeg's types stay in here."""

package_group(
    name = "users",
    packages = [
        "//decode/...",
        "//tests/...",
        "//tools/command/pack",
    ],
)
