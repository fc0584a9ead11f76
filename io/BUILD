load("//tools/build:defs.bzl", "PUBLIC", "ff_library", "ff_test")

package(default_visibility = ["//:from_io"])

ff_library(
    name = "source_interface",
    srcs = [],
    deps = [
        "//core:resources",
        "//core:status",
    ],
)

ff_library(
    name = "local_file",
    implementation_deps = ["//core/threads:work_meter"],
    deps = [":source_interface"],
)

ff_library(
    name = "file_system",
    implementation_deps = [
        ":location",
        "//core:growing_list",
    ],
    deps = [":source_interface"],
)

ff_library(
    name = "byte_source",
    implementation_deps = [
        ":cell_path",
        ":file_system",
        ":known_files",
        ":local_file",
        ":location",
        "//core/data:huge_pages",
        "//core/threads:work_meter",
        "//io/caches:disk_cache",
        "//io/parquet:parquet_file",
        "//io/tar:tar_file",
    ],
    deps = [":source_interface"],
)

ff_library(
    name = "frame_names",
    implementation_deps = [":list_files"],
    deps = [
        "//core:resources",
        "//core:status",
    ],
)

ff_library(
    name = "list_files",
    implementation_deps = [
        ":byte_source",
        ":cell_path",
        ":file_system",
        ":location",
        "//io/tar:tar_file",
    ],
    deps = [
        "//core:resources",
        "//core:status",
        "//core/threads:interrupt",
    ],
)

ff_library(
    name = "write_file",
    implementation_deps = [
        ":location",
        "//core:status",
    ],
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
    name = "remote_source",
    implementation_deps = [
        ":known_files",
        ":location",
        "//core:text_hash",
        "//core:wall_clock",
        "//core/threads:per_process",
        "//core/threads:work_meter",
        "//io/caches:block_cache",
        "//io/caches:saved_stamps",
    ],
    deps = [":byte_source"],
)

ff_library(
    name = "http",
    hdrs = [],
    implementation_deps = ["//io/http:http_client"],
    visibility = PUBLIC,
    alwayslink = True,
)

ff_library(
    name = "hub",
    hdrs = [],
    implementation_deps = [
        ":file_system",
        "//io/http:http_object",
        "//io/hub:hub_client",
        "//io/hub:hub_listing",
        "//io/hub:hub_settings",
    ],
    visibility = PUBLIC,
    alwayslink = True,
)

ff_library(
    name = "s3",
    hdrs = [],
    implementation_deps = [
        ":file_system",
        ":location",
        "//io/http:http_object",
        "//io/s3:s3_listing",
    ],
    visibility = PUBLIC,
    alwayslink = True,
)

ff_library(
    name = "all_sources",
    srcs = [],
    hdrs = [],
    visibility = PUBLIC,
    deps = [
        ":http",
        ":hub",
        ":s3",
    ],
)

ff_test(
    name = "remote_source_test",
    deps = [
        ":remote_source",
        "//core:random",
    ],
)

ff_library(
    name = "location",
    implementation_deps = ["//third_party/abseil"],
)

ff_test(
    name = "location_test",
    deps = [":location"],
)

ff_library(
    name = "known_files",
    implementation_deps = ["//core:wall_clock"],
    deps = [
        "//core:resources",
        "//core:shared_cache",
        "//io/caches:cache_folder",
    ],
)

ff_library(
    name = "environment",
    deps = ["//core:status"],
)

ff_library(
    name = "media_names",
    implementation_deps = [":location"],
)

ff_library(
    name = "cell_path",
    implementation_deps = [
        ":location",
        "//third_party/abseil",
    ],
)

ff_library(
    name = "path_pattern",
    implementation_deps = [
        ":brace_expansion",
        ":list_files",
        ":location",
    ],
    deps = [
        "//core:resources",
        "//core:status",
    ],
)

ff_library(
    name = "brace_expansion",
    implementation_deps = ["//core:limits"],
    deps = ["//core:status"],
)

ff_test(
    name = "brace_expansion_test",
    deps = [":brace_expansion"],
)
