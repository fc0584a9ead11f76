load("//tools/build:defs.bzl", "PUBLIC", "ff_library", "ff_test")

package(default_visibility = ["//:from_decode"])

ff_library(
    name = "tiff_directory",
    deps = ["//io/formats:field_reader"],
)

ff_library(
    name = "alpha",
    srcs = [],
    deps = ["//decode:image_decoder"],
)

ff_library(
    name = "png_rows",
    implementation_deps = [
        ":orientation_tags",
        "//third_party/libpng",
    ],
    deps = ["//decode:image_decoder"],
)

ff_library(
    name = "interleaved_pixels",
    srcs = [],
    deps = [":alpha"],
)

ff_library(
    name = "jpeg_decoder",
    hdrs = [],
    implementation_deps = [
        ":jpeg_hook",
        ":jpeg_scan",
        ":orientation_tags",
        "//decode:image_decoder",
        "//render:scratch",
        "//third_party/libjpeg",
    ],
    visibility = PUBLIC,
    alwayslink = True,
)

ff_library(
    name = "png_decoder",
    hdrs = [],
    implementation_deps = [
        ":alpha",
        ":png_rows",
    ],
    visibility = PUBLIC,
    alwayslink = True,
)

ff_library(
    name = "webp_decoder",
    hdrs = [],
    implementation_deps = [
        ":interleaved_pixels",
        ":orientation_tags",
        "//render:scratch",
        "//third_party/libwebp",
    ],
    visibility = PUBLIC,
    alwayslink = True,
)

ff_library(
    name = "gif_decoder",
    hdrs = [],
    implementation_deps = [
        ":alpha",
        "//io/formats:field_reader",
        "//third_party/giflib",
    ],
    visibility = PUBLIC,
    alwayslink = True,
)

ff_library(
    name = "avif_decoder",
    hdrs = [],
    implementation_deps = [
        ":heif_header",
        ":interleaved_pixels",
        "//render:scratch",
        "//third_party/libavif",
    ],
    visibility = PUBLIC,
    alwayslink = True,
)

ff_library(
    name = "all_image_decoders",
    srcs = [],
    hdrs = [],
    visibility = PUBLIC,
    deps = [
        ":avif_decoder",
        ":bmp_decoder",
        ":gif_decoder",
        ":heic_decoder",
        ":jpeg_decoder",
        ":npy_decoder",
        ":png_decoder",
        ":tiff_decoder",
        ":webp_decoder",
    ],
)

ff_library(
    name = "jpeg_scan",
    deps = ["//core:precondition"],
)

ff_library(
    name = "orientation_tags",
    implementation_deps = [":tiff_directory"],
    deps = [
        "//decode:image_decoder",
        "//io/formats:field_reader",
    ],
)

ff_library(
    name = "heif_items",
    deps = [
        "//io/formats:field_reader",
        "//io/formats:iso_boxes",
    ],
)

ff_library(
    name = "heif_header",
    deps = [
        ":heif_items",
        "//core/data:picture",
    ],
)

ff_library(
    name = "heic_decoder",
    hdrs = [],
    implementation_deps = [
        ":alpha",
        ":heif_header",
        "//decode/internal/ffmpeg:decoder",
        "//decode/internal/video:frame_converter",
        "//render:scratch",
    ],
    visibility = PUBLIC,
    alwayslink = True,
)

ff_library(
    name = "tiff_file",
    implementation_deps = ["//core:limits"],
    deps = [
        "//core:status",
        "//third_party/libtiff",
    ],
)

ff_library(
    name = "tiff_colors",
    implementation_deps = [":alpha"],
    deps = [
        ":tiff_file",
        "//decode:image_decoder",
    ],
)

ff_library(
    name = "stored_numbers",
    implementation_deps = ["//third_party/highway"],
    deps = ["//core/data:tensor"],
)

ff_library(
    name = "npy_decoder",
    hdrs = [],
    implementation_deps = [
        ":stored_numbers",
        "//core/threads:interrupt",
        "//decode:image_decoder",
        "//io/formats:field_reader",
        "//io/formats:npy_array",
    ],
    visibility = PUBLIC,
    alwayslink = True,
)

ff_library(
    name = "tiff_bands",
    implementation_deps = [":tiff_directory"],
    deps = [
        ":stored_numbers",
        ":tiff_colors",
        "//io/formats:field_reader",
    ],
)

ff_library(
    name = "tiff_decoder",
    hdrs = [],
    implementation_deps = [
        ":orientation_tags",
        ":tiff_bands",
        ":tiff_colors",
        ":tiff_directory",
        "//core:limits",
        "//core/threads:interrupt",
        "//decode/internal/images:image_bytes",
    ],
    visibility = PUBLIC,
    alwayslink = True,
)

ff_library(
    name = "bmp_decoder",
    hdrs = [],
    implementation_deps = [
        ":alpha",
        "//io/formats:field_reader",
    ],
    visibility = PUBLIC,
    alwayslink = True,
)

ff_library(
    name = "jpeg_hook",
    implementation_deps = ["//third_party/abseil"],
    linkopts = ["-ldl"],
    deps = ["//third_party/libjpeg"],
)

ff_test(
    name = "jpeg_hook_test",
    deps = [":jpeg_hook"],
)
