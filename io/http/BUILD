"""The HTTP client behind //io:http, //io:hub and //io:s3."""

load("//tools/build:defs.bzl", "ff_library", "ff_test")

package(default_visibility = ["//:from_io"])

ff_library(
    name = "error_document",
    implementation_deps = [
        "//third_party/abseil",
        "//third_party/pugixml",
    ],
)

ff_library(
    name = "http_transfer",
    implementation_deps = [
        "//core:limits",
        "//core:version",
        "//core/threads:interrupt",
        "//core/threads:per_process",
        "//io:location",
        "//third_party/curl",
    ],
    deps = ["//io:remote_source"],
)

ff_library(
    name = "early_requests",
    implementation_deps = [
        ":http_waits",
        "//core:lru_cache",
        "//core/threads:per_process",
    ],
    deps = [":http_transfer"],
)

ff_library(
    name = "http_client",
    implementation_deps = [
        ":early_requests",
        ":error_document",
        ":http_object",
        ":http_waits",
        ":redirects",
        "//io:environment",
        "//io:location",
    ],
    deps = [
        ":http_transfer",
        "//io:file_system",
    ],
)

ff_test(
    name = "http_test",
    deps = [
        ":http_waits",
        "//io:all_sources",
        "//io:byte_source",
        "//io:list_files",
    ],
)

ff_library(
    name = "http_waits",
    implementation_deps = [
        ":error_document",
        "//core:random",
        "//core:warnings",
        "//core/threads:interrupt",
        "//core/threads:per_process",
        "//third_party/curl",
    ],
    deps = [":http_transfer"],
)

ff_library(
    name = "http_object",
    deps = [":http_transfer"],
)

ff_library(
    name = "redirects",
    implementation_deps = [
        ":error_document",
        ":http_waits",
        "//core:limits",
        "//core:lru_cache",
        "//core:shared_cache",
        "//core/threads:per_process",
        "//io:location",
    ],
    deps = [":http_transfer"],
)
