"""What the readers of images share."""

load("//tools/build:defs.bzl", "ff_library")

package(default_visibility = ["//decode/internal:users"])

ff_library(
    name = "image_bytes",
    implementation_deps = [],
    deps = [
        "//core/data:tensor",
        "//io:byte_source",
        "//render:scratch",
    ],
)

ff_library(
    name = "plain_jpeg",
    deps = ["//kernels:image_view"],
)

ff_library(
    name = "image_identity",
    srcs = [],
    deps = ["//decode:image_decoder"],
)

ff_library(
    name = "cached_image",
    implementation_deps = [
        ":image_identity",
        "//decode/internal/frames:frame_shrinker",
        "//io/caches:byte_fields",
    ],
    deps = [
        "//decode:image_decoder",
        "//decode/internal/cache:cached_picture",
    ],
)

ff_library(
    name = "image_bands",
    implementation_deps = ["//render:scratch"],
    deps = [
        "//decode:image_decoder",
        "//decode/internal/frames:decoded_frame",
        "//kernels:band_renderer",
    ],
)
