"""libFuzzer targets. Their libraries are built with everything else; `run` links and runs them."""

load("//tools/build:defs.bzl", "ff_binary", "ff_library")

FUZZERS = {
    "annotations": [
        "//datasets/coco:coco_parser",
        "//datasets/coco:proposals",
        "//datasets/vos:youtube_meta",
        "//datasets/yolo:label_file",
    ],
    "cache": [
        "//decode/internal/cache:cached_description",
        "//decode/internal/cache:packed_frame",
        "//decode/internal/frames:frame_renderer",
        "//decode/internal/images:cached_image",
        "//io/caches:byte_fields",
    ],
    "image_header": [
        "//decode:image_reader",
        "//decode/codecs:jpeg_decoder",
        "//decode/codecs:avif_decoder",
        "//decode/codecs:webp_decoder",
        "//decode/codecs:png_decoder",
        "//decode/codecs:tiff_decoder",
        "//decode/codecs:bmp_decoder",
        "//decode/codecs:gif_decoder",
        "//decode/codecs:npy_decoder",
    ],
    "jpeg": [
        "//decode:image_reader",
        "//decode/codecs:jpeg_decoder",
    ],
    "list": [
        "//table/listing:class_names",
        "//table/listing:file_list",
    ],
    "tar": [
        "//io:byte_source",
        "//io/tar:tar_index",
    ],
    "rle": ["//kernels:run_painter"],
}

[ff_library(
    name = name,
    srcs = [name + "_fuzzer.cc"],
    hdrs = [],
    deps = deps,
    alwayslink = True,
) for name, deps in FUZZERS.items()]

[ff_binary(
    name = name + "_fuzzer",
    srcs = [],
    linkopts = ["-fsanitize=fuzzer"],
    tags = ["manual"],
    deps = [name],
) for name in FUZZERS]
