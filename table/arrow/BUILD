"""Lists that come through Arrow's C interface: Python's tables, and Parquet."""

load("//tools/build:defs.bzl", "ff_library")

package(default_visibility = ["//:from_table"])

ff_library(
    name = "arrow_abi",
    srcs = [],
)

ff_library(
    name = "value_text",
    implementation_deps = ["//third_party/abseil"],
)

ff_library(
    name = "arrow_column",
    implementation_deps = [
        ":value_text",
        "//core:text",
    ],
    deps = [
        ":arrow_abi",
        "//core:status",
        "//table/listing:file_table",
    ],
)

ff_library(
    name = "column_features",
    implementation_deps = [
        "//core:text",
        "//third_party/simdjson",
    ],
    deps = ["//table/listing:typed_rows"],
)

ff_library(
    name = "arrow_rows",
    implementation_deps = [
        ":column_features",
        "//core/threads:interrupt",
        "//io:cell_path",
        "//io:known_files",
    ],
    deps = [
        ":arrow_column",
        "//core:resources",
        "//table/listing:typed_rows",
    ],
)

ff_library(
    name = "parquet_rows",
    implementation_deps = [
        ":column_features",
        "//core:warnings",
        "//core/threads:interrupt",
        "//io:byte_source",
        "//io:cell_path",
        "//io:location",
        "//io/parquet:parquet_file",
    ],
    deps = [
        ":arrow_column",
        "//io:source_interface",
        "//table/listing:typed_rows",
    ],
)
