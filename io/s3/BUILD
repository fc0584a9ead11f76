"""AWS profiles, keys, requests and listings for //io:s3."""

load("//tools/build:defs.bzl", "ff_library", "ff_test")

package(default_visibility = ["//:from_io"])

ff_library(
    name = "aws_providers",
    implementation_deps = [
        ":aws_handle",
        ":aws_profile",
        "//core/threads:interrupt",
        "//io:environment",
        "//io/http:http_transfer",
        "//third_party/aws",
    ],
    deps = ["//core:status"],
)

ff_library(
    name = "aws_keys",
    implementation_deps = [
        ":aws_profile",
        "//core:shared_cache",
        "//core:wall_clock",
        "//io:environment",
    ],
    deps = [":aws_providers"],
)

ff_library(
    name = "aws_handle",
    srcs = [],
)

ff_library(
    name = "aws_profile",
    implementation_deps = [
        ":aws_handle",
        "//io:environment",
        "//third_party/aws",
    ],
    deps = ["//core:status"],
)

ff_library(
    name = "s3_settings",
    implementation_deps = [
        ":aws_profile",
        "//core:shared_cache",
        "//io:environment",
        "//io:location",
    ],
    deps = ["//core:status"],
)

ff_test(
    name = "s3_settings_test",
    deps = [":s3_settings"],
)

ff_library(
    name = "s3_bucket",
    implementation_deps = [
        ":aws_keys",
        "//core/threads:per_process",
        "//io/http:error_document",
        "//io/http:http_client",
    ],
    deps = [
        ":aws_providers",
        ":s3_settings",
        "//io/http:http_transfer",
    ],
)

ff_library(
    name = "s3_listing",
    implementation_deps = [
        "//io:location",
        "//third_party/pugixml",
    ],
    deps = [":s3_bucket"],
)
