"""A consumer's own Abseil and protobuf, from files that the test links into the package."""

load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

exports_files(["protoc"])

filegroup(
    name = "protos",
    srcs = glob(["google/protobuf/*.proto"]),
)

cc_library(
    name = "abseil",
    srcs = glob(
        ["lib/libabsl_*.so.*"],
        exclude = ["lib/*mock*", "lib/*test*", "lib/*matchers*"],
    ),
    hdrs = glob(["absl/**"]),
    includes = ["."],
)

cc_library(
    name = "protobuf",
    srcs = glob(["lib/libprotobuf.so.*", "lib/libutf8_*.so*"]),
    hdrs = glob(["google/**"]),
    deps = [
        ":abseil",
        "@framefeed_libraries//:zlib",
    ],
)
