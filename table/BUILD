load("//tools/build:defs.bzl", "PUBLIC", "ff_library")

package(default_visibility = ["//:from_table"])

ff_library(
    name = "table",
    visibility = PUBLIC,
    deps = [
        "//core:status",
        "//core/data:picture",
    ],
)

ff_library(
    name = "shapes",
    implementation_deps = [
        "//core:bad_sample",
        "//core/threads:ordered_workers",
    ],
    deps = [":table"],
)
