"""Stand-ins for the two libraries of NVIDIA's driver that FFmpeg loads by name."""

load("//tools/build:defs.bzl", "ff_binary", "ff_library")

package(
    default_testonly = True,
    default_visibility = ["//tests/gpu:__pkg__"],
)

ff_library(
    name = "stand_in",
    srcs = [],
)

[ff_binary(
    name = "lib%s.so.1" % name,
    srcs = [name + ".cc"],
    linkopts = ["-Wl,-soname,lib%s.so.1" % name],
    linkshared = True,
    deps = [
        ":stand_in",
        "//kernels/gpu:nvdec_caps",
    ],
) for name in [
    "cuda",
    "nvcuvid",
]]
