load("@framefeed_development//:prefix.bzl", "PREFIX")
load("//tools/build:defs.bzl", "ff_library")

package(
    default_testonly = True,
    default_visibility = ["//:from_core"],
)

ff_library(name = "scratch")

ff_library(
    name = "checks",
    srcs = [],
    deps = [
        ":scratch",
        "//core/data:tensor",
        "//third_party/googletest",
    ],
)

ff_library(
    name = "ffmpeg_command",
    local_defines = ['FRAMEFEED_FFMPEG=\\"%s/bin/ffmpeg\\"' % PREFIX],
    deps = [
        ":scratch",
        "//third_party/abseil",
    ],
)

ff_library(
    name = "plane_check",
    implementation_deps = ["//decode/internal/video:decode_session"],
    deps = [
        ":ffmpeg_command",
        "//core:random",
    ],
)

ff_library(
    name = "pictures",
    precompiled = "testing",
    deps = [
        ":checks",
        "//core/config:registry",
        "//transforms:picture_edits",
        "//transforms:transform",
    ],
)

ff_library(
    name = "counting_source",
    srcs = [],
    deps = ["//io:byte_source"],
)

ff_library(
    name = "samplers",
    srcs = [],
    deps = [
        ":checks",
        "//core/config:registry",
        "//sampling:frame_sampler",
    ],
)

ff_library(
    name = "run_one_file",
    hdrs = [],
    precompiled = "testing",
    deps = [":checks"],
)

ff_library(
    name = "reader_check",
    implementation_deps = ["//decode:video_reader"],
    deps = [
        ":ffmpeg_command",
        "//core:random",
        "//core:status",
    ],
)

ff_library(
    name = "mp4_edits",
    implementation_deps = [":scratch"],
)

ff_library(
    name = "random_video",
    implementation_deps = [
        ":ffmpeg_command",
        ":mp4_edits",
    ],
    deps = ["//core:random"],
)

ff_library(
    name = "fault_injection",
    linkopts = ["-ldl"],
    deps = ["//third_party/ffmpeg"],
    alwayslink = True,
)

ff_library(
    name = "tables",
    srcs = [],
    deps = [
        ":checks",
        "//core/config:registry",
        "//sampling:order",
    ],
)

ff_library(
    name = "flat_png",
    testonly = True,
    srcs = [],
    deps = [
        ":checks",
        "//decode:label_png",
    ],
)

ff_library(
    name = "fake_store",
    testonly = True,
    srcs = [],
    deps = [
        ":scratch",
        "//io:file_system",
        "//io:remote_source",
    ],
)

ff_library(
    name = "fake_hub",
    implementation_deps = [
        ":scratch",
        "//io:local_file",
    ],
)
