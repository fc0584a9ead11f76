"""What the headers of H.264, HEVC and AV1 packets tell without decoding them."""

load("//tools/build:defs.bzl", "ff_library")

package(default_visibility = ["//decode/internal:users"])

ff_library(
    name = "nal_units",
    deps = [":bit_reader"],
)

ff_library(
    name = "bit_reader",
    srcs = [],
)

ff_library(
    name = "av1_headers",
    deps = [":bit_reader"],
)

ff_library(
    name = "packet_inspector",
    deps = [
        ":av1_headers",
        ":nal_units",
        "//core:precondition",
        "//decode/internal/ffmpeg",
    ],
)
