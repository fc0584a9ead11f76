"""Parsing other libraries' headers is most of a compile, so it is done once for each of these."""

load(":precompiled.bzl", "precompiled_header")

package(default_visibility = ["//:from_core"])

config_setting(
    name = "disabled",
    define_values = {"framefeed_precompiled": "0"},
    visibility = ["//visibility:private"],
)

precompiled_header(
    name = "common",
    deps = ["//third_party/abseil"],
)

precompiled_header(
    name = "protobuf",
    deps = ["//third_party/protobuf"],
)

precompiled_header(
    name = "testing",
    deps = [
        "//third_party/abseil",
        "//third_party/googletest",
    ],
)
