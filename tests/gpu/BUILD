"""One set of checks for two GPUs: an emulated one, and the machine's own if it has one."""

load("@rules_cc//cc:defs.bzl", "cc_test")
load("//tools/build:defs.bzl", "ff_binary", "ff_library", "ff_test")

package(default_testonly = True)

genrule(
    name = "inputs",
    outs = ["inputs/" + name for name in [
        "av1.mp4",
        "baseline.mp4",
        "clips.txt",
        "damaged.mp4",
        "deep.png",
        "deep.txt",
        "full444.mp4",
        "h264.mp4",
        "h264_10.mp4",
        "hdr.txt",
        "hevc.mp4",
        "hevc10.mp4",
        "hevc_finer.mp4",
        "hlg.mp4",
        "images.txt",
        "labelled.txt",
        "images/420.jpg",
        "images/422.jpg",
        "images/444.jpg",
        "images/cut.jpg",
        "images/hollow.jpg",
        "images/odd.jpg",
        "images/plain.png",
        "long_runs.mp4",
        "mixed.txt",
        "mpeg4.avi",
        "odd.webm",
        "open_gop.mkv",
        "pq.mp4",
        "rotated.mp4",
        "single_frames.txt",
        "sliced.mp4",
        "tagged.mp4",
        "tiny.mp4",
        "vp9.webm",
        "vp9_repeats.webm",
        "wide.mp4",
    ]],
    cmd = "$(location make_inputs) $(location @framefeed_development//:bin/ffmpeg) $(RULEDIR)/inputs",
    tools = [
        "make_inputs",
        "@framefeed_development//:bin/ffmpeg",
    ],
)

ff_library(
    name = "emulated_gpu",
    deps = [
        "//decode/internal/ffmpeg:decoder",
        "//kernels/gpu",
        "//kernels/gpu:host_launch",
    ],
    alwayslink = True,
)

ff_library(
    name = "emulated_nvdec",
    hdrs = [],
    linkopts = ["-Wl,--wrap=" + function for function in [
        "av_hwdevice_ctx_create",
        "avcodec_open2",
        "avcodec_receive_frame",
    ]],
    deps = [
        ":emulated_gpu",
        "//decode/internal/nvdec:cuda_frames",
    ],
    alwayslink = True,
)

ff_library(
    name = "components",
    srcs = [],
    hdrs = [],
    deps = [
        "//datasets/images:without_decoders",
        "//datasets/video_clips",
        "//decode/codecs:jpeg_decoder",
        "//decode/codecs:png_decoder",
        "//decode/internal/nvdec:nvdec_device",
        "//decode/internal/video:decode_session",
        "//loader",
        "//loader/batch_transforms:mix_up",
        "//render",
        "//sampling:strided",
        "//transforms:image_to_tensor",
        "//transforms:normalize",
        "//transforms:random_crop",
        "//transforms:random_horizontal_flip",
        "//transforms:random_resized_crop",
        "//transforms:resize",
        "//transforms:video_to_tensor",
        "//transforms/color:gaussian_blur",
    ],
)

ff_library(
    name = "on_gpu",
    srcs = [],
    deps = [
        "//kernels/gpu",
        "//kernels/gpu:device_tensor",
        "//tests/support:checks",
    ],
)

ff_library(
    name = "checks",
    srcs = [
        "decoding_checks.cc",
        "kernel_checks.cc",
    ],
    hdrs = [],
    precompiled = "testing",
    deps = [
        ":components",
        ":on_gpu",
        "//decode:image_reader",
        "//decode:video_reader",
        "//decode/internal/nvdec:cuda_frames",
        "//kernels:scalar_twin",
    ],
    alwayslink = True,
)

ff_library(
    name = "capture_checks",
    hdrs = [],
    linkopts = ["-ldl"],
    precompiled = "testing",
    deps = [":checks"],
    alwayslink = True,
)

# Its checks skip without --config=cuda and a device.
cc_test(
    name = "device_test",
    data = [":inputs"],
    linkstatic = True,
    deps = [
        ":capture_checks",
        ":checks",
    ],
)

ff_test(
    name = "emulated_test",
    data = [":inputs"],
    deps = [
        ":checks",
        ":emulated_nvdec",
        "//loader/video_loader",
    ],
)

ff_test(
    name = "ffmpeg_nvdec_test",
    data = [
        ":inputs",
        "//tests/gpu/stand_in:libcuda.so.1",
        "//tests/gpu/stand_in:libnvcuvid.so.1",
    ],
    deps = [
        ":emulated_gpu",
        ":on_gpu",
        "//core:random",
        "//decode:video_reader",
        "//decode/internal/nvdec:cuda_frames",
        "//decode/internal/nvdec:nvdec_device",
        "//decode/internal/video:decode_session",
        "//tests/gpu/stand_in",
    ],
)

ff_library(
    name = "timing_main",
    srcs = ["timing.cc"],
    hdrs = [],
    precompiled = "protobuf",
    deps = [
        ":components",
        "//core:random",
        "//core:status_marks",
        "//core/threads:cpu_count",
        "//kernels/gpu:device_tensor",
    ],
    alwayslink = True,
)

ff_binary(
    name = "timing",
    srcs = [],
    deps = [":timing_main"],
)

ff_binary(
    name = "emulated_timing",
    srcs = [],
    deps = [
        ":emulated_nvdec",
        ":timing_main",
    ],
)

# The Python module on the emulated GPU.
ff_binary(
    name = "_native.so",
    srcs = [],
    linkshared = True,
    tags = ["manual"],
    deps = [
        ":emulated_nvdec",
        "//python/native:module",
    ],
)
