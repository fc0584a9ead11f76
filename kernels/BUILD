load("//tools/build:defs.bzl", "ff_library", "ff_test")

package(default_visibility = ["//:from_kernels"])

# Of the targets with AVX-512 there is only AVX3_DL, for Ice Lake, Zen 4 and later. Older CPUs slow
# down for wide vectors and cannot permute bytes, and the later targets round bfloat16 differently.
SIMD_COPTS = [
    "-DHWY_DISABLED_TARGETS=(HWY_SCALAR|HWY_SSSE3|HWY_AVX3|(HWY_AVX3_DL-1)|HWY_ALL_SVE|HWY_RVV)",
    # Highway's GetIndex depends on the targets, and is not inlined without optimisation. The linker
    # would then keep one copy for all sets, which may choose a target that a kernel lacks.
    "-DGetIndex=GetIndexAmongWideTargets",
]

# For kernels that AVX-512 does not speed up, as each target costs time to compile.
NARROW_SIMD_COPTS = [
    SIMD_COPTS[0].replace("HWY_AVX3|", "HWY_AVX3|HWY_AVX3_DL|"),
    "-DGetIndex=GetIndexAmongNarrowTargets",
]

ff_library(
    name = "target_limit",
    testonly = True,
    srcs = [],
    deps = ["//third_party/highway"],
)

ff_library(
    name = "aligned_floats",
    srcs = [],
)

ff_library(
    name = "image_view",
    hdrs = [
        "image_view.h",
        "window_view.h",
    ],
    deps = ["//core/data:picture"],
)

ff_library(
    name = "taps",
    deps = [":image_view"],
)

# Highway includes each of these sources once more for every target.
ff_library(
    name = "column_filter",
    hdrs = [
        "column_filter.cc",
        "column_filter.h",
    ],
    copts = SIMD_COPTS,
    implementation_deps = ["//third_party/highway"],
    deps = [
        ":aligned_floats",
        ":taps",
    ],
)

ff_library(
    name = "resample",
    hdrs = [
        "resample.cc",
        "resample.h",
    ],
    copts = SIMD_COPTS,
    implementation_deps = [
        ":element_types",
        "//third_party/highway",
    ],
    deps = [
        ":column_filter",
        ":image_view",
        ":taps",
    ],
)

ff_library(
    name = "yuv_to_rgb",
    hdrs = [
        "yuv_to_rgb.cc",
        "yuv_to_rgb.h",
    ],
    copts = SIMD_COPTS,
    implementation_deps = ["//third_party/highway"],
    deps = [":image_view"],
)

ff_library(
    name = "renderer",
    implementation_deps = [
        ":element_types",
        "//core/threads:work_meter",
    ],
    deps = [
        ":packed_rgb",
        ":planar_levels",
        ":resample",
        ":yuv_to_rgb",
    ],
)

ff_library(
    name = "band_rows",
    hdrs = [
        "band_rows.cc",
        "band_rows.h",
    ],
    copts = NARROW_SIMD_COPTS,
    implementation_deps = [
        ":element_types",
        "//third_party/highway",
    ],
    deps = ["//core/data:tensor"],
)

ff_library(
    name = "band_renderer",
    implementation_deps = [
        ":band_rows",
        "//core/threads:work_meter",
    ],
    deps = [":renderer"],
)

ff_library(
    name = "float_warp",
    hdrs = [
        "float_warp.cc",
        "float_warp.h",
    ],
    copts = NARROW_SIMD_COPTS,
    implementation_deps = [
        ":element_types",
        "//third_party/highway",
    ],
    deps = [":warp"],
)

ff_library(
    name = "scalar_twin",
    testonly = True,
    deps = [
        ":color_steps",
        ":taps",
    ],
)

ff_test(
    name = "renderer_test",
    copts = SIMD_COPTS,
    deps = [
        ":renderer",
        ":scalar_twin",
        ":target_limit",
        "//core:random",
        "//third_party/highway",
        "//third_party/opencv",
    ],
)

ff_library(
    name = "tone_map",
    hdrs = [
        "tone_map.cc",
        "tone_map.h",
    ],
    copts = NARROW_SIMD_COPTS,
    implementation_deps = ["//third_party/highway"],
)

ff_test(
    name = "tone_map_test",
    copts = NARROW_SIMD_COPTS,
    deps = [
        ":tone_map",
        "//core:random",
        "//third_party/highway",
    ],
)

[ff_library(
    name = name,
    hdrs = [
        name + ".cc",
        name + ".h",
    ],
    copts = copts,
    implementation_deps = [
        ":element_types",
        "//third_party/highway",
    ],
    deps = [
        ":image_view",
        ":taps",
    ],
) for name, copts in {
    "packed_rgb": NARROW_SIMD_COPTS,
    "planar_levels": SIMD_COPTS,
}.items()]

ff_library(
    name = "swap_bytes",
    srcs = [],
)

ff_library(
    name = "level_planes",
    srcs = [],
    deps = ["//core/data:picture"],
)

[ff_library(
    name = name,
    hdrs = [
        name + ".cc",
        name + ".h",
    ],
    copts = copts,
    implementation_deps = [
        ":element_types",
        "//third_party/highway",
    ],
    deps = [
        ":image_view",
        ":level_planes",
    ] + ([
        ":homography",
        ":zoom",
    ] if name == "warp" else []),
) for name, copts in {
    "color_mix": SIMD_COPTS,
    "color_steps": NARROW_SIMD_COPTS,
    "cross_fade": NARROW_SIMD_COPTS,
    "filters": SIMD_COPTS,
    "hsv": NARROW_SIMD_COPTS,
    "level_table": SIMD_COPTS,
    "luma": NARROW_SIMD_COPTS,
    "normal_noise": NARROW_SIMD_COPTS,
    "warp": SIMD_COPTS,
    "zoom": NARROW_SIMD_COPTS,
}.items()]

ff_library(
    name = "homography",
    srcs = [],
    deps = ["//core/data:picture"],
)

ff_library(
    name = "level_twins",
    testonly = True,
    deps = [
        ":color_mix",
        ":filters",
        ":level_table",
        ":warp",
    ],
)

ff_test(
    name = "level_kernels_test",
    copts = SIMD_COPTS,
    deps = [
        ":color_steps",
        ":cross_fade",
        ":level_twins",
        ":target_limit",
        "//core:random",
        "//third_party/highway",
    ],
)

ff_test(
    name = "band_kernels_test",
    copts = SIMD_COPTS,
    deps = [
        ":band_renderer",
        ":float_warp",
        ":level_twins",
        ":scalar_twin",
        ":target_limit",
        "//core:random",
        "//third_party/highway",
    ],
)

ff_library(
    name = "color_twins",
    testonly = True,
    deps = [
        ":hsv",
        ":luma",
        ":normal_noise",
    ],
)

ff_test(
    name = "color_kernels_test",
    copts = NARROW_SIMD_COPTS,
    deps = [
        ":color_twins",
        ":target_limit",
        "//core:random",
        "//third_party/highway",
    ],
)

ff_library(
    name = "mask_runs",
    deps = [
        "//core:limits",
        "//core/data:picture",
    ],
)

ff_library(
    name = "run_painter",
    deps = [
        ":mask_runs",
        ":taps",
    ],
)

ff_test(
    name = "masks_test",
    deps = [
        ":run_painter",
        ":scalar_twin",
        "//core:random",
    ],
)

ff_test(
    name = "color_steps_test",
    copts = NARROW_SIMD_COPTS,
    deps = [
        ":scalar_twin",
        "//core:random",
        "//third_party/highway",
    ],
)

ff_library(
    name = "element_types",
    srcs = [],
    hdrs = [
        "element_types.h",
        "store-inl.h",
    ],
    deps = [
        "//core/data:tensor",
        "//third_party/highway",
    ],
)

ff_library(
    name = "row_packing",
    hdrs = [
        "row_packing.cc",
        "row_packing.h",
    ],
    copts = NARROW_SIMD_COPTS,
    implementation_deps = ["//third_party/highway"],
    deps = [":image_view"],
)

ff_library(
    name = "row_packing_twin",
    testonly = True,
    deps = [":row_packing"],
)

ff_test(
    name = "row_packing_test",
    copts = NARROW_SIMD_COPTS,
    deps = [
        ":row_packing_twin",
        "//core:random",
        "//third_party/highway",
    ],
)
