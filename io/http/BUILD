"""The HTTP client behind //io:http and //io:s3."""

load("//tools/build:defs.bzl", "PUBLIC", "ff_library", "ff_proto", "ff_test")

package(default_visibility = ["//:from_io"])

ff_library(
    name = "xml_text",
    implementation_deps = ["//third_party/abseil"],
)

ff_library(
    name = "http_transfer",
    implementation_deps = [
        "//io:location",
        "//core:limits",
        "//core:version",
        "//core/threads:interrupt",
        "//core/threads:per_process",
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
        "//io:environment",
        ":http_object",
        ":http_waits",
        "//io:location",
        ":xml_text",
        "//core:limits",
        "//core:lru_cache",
        "//core/threads:per_process",
    ],
    deps = [
        "//io:file_system",
        ":http_transfer",
    ],
)

ff_test(
    name = "http_test",
    deps = [
        "//io:all_sources",
        "//io:byte_source",
        ":http_waits",
        "//io:list_files",
    ],
)

ff_library(
    name = "http_waits",
    implementation_deps = [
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
