"""Each package may use only those before it; the groups below say who may use which."""

exports_files([
    ".clang-tidy",
    "docs/reference.md",
    "environment.lock",
    "pyproject.toml",
])

_LAYERS = [
    "core",
    "io",
    "table",
    "kernels",
    "render",
    "sampling",
    "decode",
    "transforms",
    "datasets",
    "pipeline",
    "loader",
    "python",
    "tools",
    "bench",
    "tests",
]

[
    package_group(
        name = "from_" + layer,
        packages = ["//%s/..." % later for later in _LAYERS[i:]],
    )
    for i, layer in enumerate(_LAYERS)
]
