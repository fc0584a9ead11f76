"""AWS keys and request signatures for //io:s3."""

load("//tools/build:defs.bzl", "ff_library")

package(default_visibility = ["//:from_io"])

ff_library(
    name = "aws_providers",
    implementation_deps = [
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
        "//core:shared_cache",
        "//core:wall_clock",
        "//io:environment",
    ],
    deps = [":aws_providers"],
)

ff_library(
    name = "s3_signing",
    implementation_deps = [
        ":aws_keys",
        "//core/threads:per_process",
        "//io/http:http_client",
    ],
    deps = ["//io/http:http_transfer"],
)
