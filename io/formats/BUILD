"""Readers of small binary formats: ZIP, NPY and ISO boxes."""

load("//tools/build:defs.bzl", "ff_library")

package(default_visibility = ["//:from_io"])

ff_library(
    name = "field_reader",
    deps = ["//io:byte_source"],
)

ff_library(
    name = "zip_archive",
    implementation_deps = [
        ":field_reader",
        "//third_party/zlib",
    ],
    deps = ["//io:byte_source"],
)

ff_library(
    name = "npy_array",
    deps = ["//core:status"],
)

ff_library(
    name = "iso_boxes",
    deps = [":field_reader"],
)
