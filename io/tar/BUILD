"""Members of tar files, and the tables that say where they lie."""

load("//tools/build:defs.bzl", "ff_library", "ff_proto", "ff_test")

package(default_visibility = ["//:from_io"])

ff_library(
    name = "tar_index",
    implementation_deps = [
        "//core:limits",
        "//core/threads:interrupt",
    ],
    deps = ["//io:source_interface"],
)

ff_library(
    name = "tar_file",
    implementation_deps = [
        ":saved_tar_index",
        "//core:text_hash",
        "//io:known_files",
        "//io:location",
        "//io/caches:disk_cache",
    ],
    deps = [":tar_index"],
)

ff_test(
    name = "tar_file_test",
    data = ["//tests/formats:tar_table_v1.table"],
    deps = [
        ":saved_tar_index",
        ":tar_file",
        "//core:random",
        "//io:byte_source",
        "//io:known_files",
        "//io:list_files",
        "//tests/support:counting_source",
    ],
)

ff_proto(name = "saved_tar_index_proto")

ff_library(
    name = "saved_tar_index",
    implementation_deps = [":saved_tar_index_proto"],
    precompiled = "protobuf",
    deps = [":tar_index"],
)
