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

ff_library(
    name = "byte_fields",
    srcs = [],
)

ff_library(name = "cache_table")

ff_library(
    name = "cache_files",
    implementation_deps = ["//third_party/libdeflate"],
    deps = ["//core:status"],
)

ff_library(
    name = "cache_log",
    implementation_deps = ["//core:wall_clock"],
    deps = [
        ":cache_files",
        ":cache_table",
    ],
)

ff_library(
    name = "cache_entry",
    implementation_deps = [
        ":byte_fields",
        ":cache_files",
        "//core:random",
        "//io:cell_path",
        "//io:location",
    ],
    deps = ["//io:source_interface"],
)

ff_library(
    name = "cache_coverage",
    implementation_deps = ["//third_party/abseil"],
)

ff_library(
    name = "stale_files",
    implementation_deps = ["//io:local_file"],
    deps = [":cache_entry"],
)

ff_library(
    name = "disk_cache",
    implementation_deps = [
        ":stale_files",
        "//core:wall_clock",
        "//core:warnings",
        "//core/threads:interrupt",
        "//core/threads:work_meter",
        "//io:location",
    ],
    deps = [
        ":cache_coverage",
        ":cache_entry",
        ":cache_log",
        ":file_lock",
        "//core/threads:per_process",
    ],
)

ff_library(
    name = "saved_stamps",
    implementation_deps = [":byte_fields"],
    deps = [
        ":block_cache",
        ":disk_cache",
    ],
)

ff_test(
    name = "disk_cache_test",
    deps = [
        ":disk_cache",
        "//core:random",
        "//io:byte_source",
    ],
)
