"""Caches in memory and on disk, which threads and processes share."""

load("//tools/build:defs.bzl", "ff_library", "ff_test")

package(default_visibility = ["//:from_io"])

ff_library(
    name = "file_lock",
    implementation_deps = [
        "//core/threads:interrupt",
        "//io:location",
    ],
    deps = ["//core:status"],
)

ff_library(
    name = "cache_folder",
    implementation_deps = [
        ":file_lock",
        "//io:local_file",
        "//io:write_file",
    ],
    deps = [
        "//core:status",
        "//core/threads:per_process",
    ],
)

ff_library(
    name = "slot_file",
    implementation_deps = ["//core:wall_clock"],
    deps = [
        "//core:status",
        "//core/threads:per_process",
    ],
)

ff_test(
    name = "slot_file_test",
    deps = [
        ":slot_file",
        "//core:random",
    ],
)

ff_library(
    name = "block_cache",
    implementation_deps = [
        ":slot_file",
        "//core:lru_cache",
        "//core:shared_cache",
        "//core:text_hash",
        "//core:warnings",
        "//io:environment",
        "//io:location",
    ],
    deps = ["//core:status"],
)
