load("//tools/build:defs.bzl", "PUBLIC", "ff_library", "ff_test")

package(default_visibility = ["//:from_io"])

ff_library(
    name = "byte_source",
    visibility = PUBLIC,
    deps = ["//core:status"],
)

ff_library(
    name = "list_files",
    deps = [
        "//core:interrupt",
        "//core:status",
    ],
)

ff_library(
    name = "write_file",
    deps = ["//third_party/abseil"],
)

ff_test(
    name = "files_test",
    deps = [
        ":byte_source",
        ":list_files",
        ":write_file",
    ],
)

ff_library(
    name = "field_reader",
    deps = [":byte_source"],
)

ff_library(
    name = "zip_archive",
    implementation_deps = [
        ":field_reader",
        "//third_party/zlib",
    ],
    deps = [":byte_source"],
)
