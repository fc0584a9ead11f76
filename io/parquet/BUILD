"""The files that a Parquet file holds in its cells, read in place."""

load("//tools/build:defs.bzl", "ff_library", "ff_test")

package(default_visibility = ["//:from_io"])

ff_library(
    name = "parquet_limits",
    srcs = [],
)

ff_library(
    name = "thrift_reader",
    deps = ["//io:source_interface"],
)

ff_library(
    name = "parquet_footer",
    implementation_deps = [
        ":parquet_limits",
        ":thrift_reader",
        "//core:random",
    ],
    deps = ["//io:source_interface"],
)

ff_library(name = "snappy")

ff_library(name = "run_lengths")

ff_library(
    name = "page_body",
    implementation_deps = [
        ":snappy",
        "//core:shared_cache",
        "//core/threads:interrupt",
        "//third_party/libdeflate",
        "//third_party/zstd",
    ],
    deps = [":parquet_footer"],
)

ff_library(
    name = "page_index",
    implementation_deps = [
        ":parquet_limits",
        ":run_lengths",
        ":snappy",
        ":thrift_reader",
        "//core/threads:interrupt",
        "//io/caches:byte_fields",
    ],
    deps = [":page_body"],
)

ff_library(
    name = "parquet_file",
    implementation_deps = [
        "//core:text_hash",
        "//core:wall_clock",
        "//core/threads:per_process",
        "//core/threads:work_meter",
        "//io:known_files",
        "//io/caches:byte_fields",
        "//io/caches:cache_files",
        "//io/caches:disk_cache",
    ],
    deps = [":page_index"],
)

ff_test(
    name = "parquet_file_test",
    data = ["sample.parquet"],
    deps = [
        ":parquet_file",
        ":run_lengths",
        ":snappy",
        "//core:random",
        "//io:byte_source",
        "//io:cell_path",
    ],
)
