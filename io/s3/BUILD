"""AWS keys and request signatures for //io:s3."""

load("//tools/build:defs.bzl", "PUBLIC", "ff_library", "ff_proto", "ff_test")

package(default_visibility = ["//:from_io"])

ff_library(
    name = "aws_providers",
    implementation_deps = [
        "//io:environment",
        "//io/http:http_transfer",
        "//core/threads:interrupt",
        "//third_party/aws",
    ],
    deps = ["//core:status"],
)

ff_library(
    name = "aws_keys",
    implementation_deps = [
        "//io:environment",
        "//core:shared_cache",
        "//core:wall_clock",
    ],
    deps = [":aws_providers"],
)

ff_library(
    name = "s3_signing",
    implementation_deps = [
        ":aws_keys",
        "//io/http:http_client",
        "//core/threads:per_process",
    ],
    deps = ["//io/http:http_transfer"],
)
