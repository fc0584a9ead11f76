"""Frames in the cache on disk: their format, and when they are added."""

load("//tools/build:defs.bzl", "ff_library", "ff_test")

package(default_visibility = ["//decode/internal:users"])

ff_library(
    name = "packed_frame",
    implementation_deps = [
        "//decode/internal/frames:frame_renderer",
        "//io/caches:byte_fields",
        "//kernels:row_packing",
        "//render:scratch",
    ],
    deps = [
        "//decode/internal/frames:decoded_frame",
        "//io/caches:disk_cache",
    ],
)

ff_library(
    name = "cached_picture",
    implementation_deps = ["//core/threads:work_meter"],
    deps = [":packed_frame"],
)

ff_library(
    name = "cached_video",
    implementation_deps = [
        ":packed_frame",
        "//core/threads:interrupt",
        "//core/threads:work_meter",
        "//decode/internal/frames:frame_shrinker",
    ],
    deps = [
        "//decode/internal/frames:decoded_frame",
        "//decode/internal/index:video_file",
        "//io/caches:disk_cache",
    ],
)

ff_library(
    name = "cached_description",
    implementation_deps = [
        "//core:limits",
        "//core:version",
        "//decode/internal/index:saved_index",
        "//io/caches:byte_fields",
    ],
    deps = [
        "//decode/internal/index:video_file",
        "//io/caches:cache_entry",
    ],
)

ff_test(
    name = "packed_frame_test",
    data = [
        "//tests/formats:cache_v1.data",
        "//tests/formats:cache_v1.log",
    ],
    deps = [
        ":packed_frame",
        "//core:random",
        "//decode/internal/frames:frame_renderer",
        "//decode/internal/frames:frame_shrinker",
    ],
)
