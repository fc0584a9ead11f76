load("//tools/build:defs.bzl", "PUBLIC", "ff_component", "ff_library", "ff_test")

package(default_visibility = ["//:from_datasets"])

ff_library(
    name = "images",
    srcs = [],
    hdrs = [],
    implementation_deps = ["//decode/codecs:all_image_decoders"],
    visibility = PUBLIC,
    deps = [":without_decoders"],
)

# For the GPU bundle, which has no room for OpenCV.
ff_component(
    name = "without_decoders",
    implementation_deps = [
        "//core/config:registry_internals",
        "//datasets:inspection",
        "//datasets:listed_dataset",
        "//decode:image_reader",
        "//io:location",
        "//transforms/base:image_options",
    ],
    proto_deps = ["//transforms/base:color_proto"],
    stem = "images",
    visibility = ["//tests/gpu:__pkg__"],
    deps = ["//datasets:dataset"],
)

ff_test(
    name = "images_test",
    deps = [
        ":images",
        "//decode:label_png",
    ],
)
