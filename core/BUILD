"""What every package needs: errors, limits, random numbers and small containers."""

load("//tools/build:defs.bzl", "PUBLIC", "ff_library", "ff_proto")
load("//tools/build:shared_tests.bzl", "ff_component_tests")

package(default_visibility = ["//:from_core"])

ff_library(
    name = "status",
    srcs = [
        "machine_faults.cc",
        "status.cc",
    ],
    hdrs = [
        "machine_faults.h",
        "status.h",
    ],
    visibility = PUBLIC,
    deps = [
        ":precondition",
        ":secrets",
        ":status_marks",
        "//third_party/abseil",
    ],
)

ff_library(
    name = "status_marks",
    implementation_deps = [":precondition"],
    deps = ["//third_party/abseil"],
)

genrule(
    name = "version_header",
    srcs = ["//:pyproject.toml"],
    outs = ["version.h"],
    cmd = """
        echo '#pragma once' >$@
        sed -n 's/^version = \\(".*"\\)$$/namespace framefeed { inline constexpr char kVersion[] = \\1; }/p' $< >>$@
    """,
)

ff_library(
    name = "version",
    srcs = [],
)

ff_library(
    name = "precondition",
    srcs = [],
)

ff_library(
    name = "wall_clock",
    srcs = [],
)

ff_library(
    name = "text_hash",
    srcs = [],
    deps = [":random"],
)

ff_library(
    name = "joined_shards",
    implementation_deps = ["//third_party/abseil"],
)

ff_library(
    name = "limits",
    srcs = [],
)

ff_library(
    name = "lru_cache",
    srcs = [],
)

ff_library(
    name = "shared_cache",
    implementation_deps = [
        ":lru_cache",
        "//core/threads:interrupt",
        "//core/threads:per_process",
    ],
    deps = [":status"],
)

ff_library(
    name = "packed_rows",
    srcs = ["packed_column.cc"],
    hdrs = [
        "packed_column.h",
        "packed_rows.h",
    ],
    deps = [":precondition"],
)

ff_library(
    name = "text",
    implementation_deps = ["//third_party/utf8proc"],
    deps = [":status"],
)

ff_library(
    name = "warnings",
    implementation_deps = [
        ":secrets",
        "//core/threads:per_process",
    ],
    deps = [":status"],
)

ff_library(
    name = "random",
    srcs = [],
    visibility = PUBLIC,
    deps = [":precondition"],
)

ff_proto(
    name = "options_proto",
    visibility = PUBLIC,
)

ff_library(
    name = "distributions",
    deps = [":random"],
)

ff_library(
    name = "growing_list",
    srcs = [],
)

ff_library(
    name = "secrets",
    implementation_deps = [
        ":growing_list",
        "//third_party/abseil",
    ],
)

ff_component_tests(
    name = "core_tests",
    components = [
        "distributions",
        "lru_cache",
        "packed_rows",
        "random",
        "secrets",
        "shared_cache",
        "status",
        "text",
        "warnings",
        "yaml_documents",
    ],
    deps = [
        "//core/threads:interrupt",
        "//tests/support:checks",
    ],
)

ff_library(
    name = "bad_sample",
    implementation_deps = [":status_marks"],
    deps = [":status"],
)

ff_library(
    name = "resources",
    srcs = [],
    visibility = PUBLIC,
)

ff_library(
    name = "yaml_documents",
    implementation_deps = ["//third_party/abseil"],
    deps = ["//third_party/yaml_cpp"],
)
