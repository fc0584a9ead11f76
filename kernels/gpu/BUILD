"""The GPU path. Only the targets tagged manual need the CUDA toolkit."""

load("//tools/build:cuda.bzl", "cuda_object")
load("//tools/build:defs.bzl", "PUBLIC", "ff_library")

package(default_visibility = ["//:from_kernels"])

cuda_object(
    name = "render_kernel",
    src = "render_kernel.cu",
    hdrs = [
        "frame_job.h",
        "render_kernel.h",
        "row_math.h",
    ],
    tags = ["manual"],
)

ff_library(
    name = "cuda_driver",
    srcs = [
        "cuda_driver.cc",
        "cuda_jpeg.cc",
        ":render_kernel",
    ],
    hdrs = [
        "cuda_jpeg.h",
        "render_kernel.h",
    ],
    tags = ["manual"],
    deps = [
        ":driver",
        "//third_party/cuda",
    ],
)

ff_library(
    name = "gpu",
    srcs = ["gpu.cc"],
    implementation_deps = select({
        "//third_party/cuda:enabled": [":cuda_driver"],
        "//conditions:default": [":no_driver"],
    }),
    deps = [
        ":gpu_pool",
        ":nvdec_pool",
        "//core/data:tensor",
    ],
)

ff_library(
    name = "row_math",
    srcs = [],
    hdrs = [
        "frame_job.h",
        "row_math.h",
    ],
    deps = ["//core:precondition"],
)

ff_library(
    name = "job_plan",
    implementation_deps = ["//kernels:taps"],
    deps = [
        ":row_math",
        "//kernels:image_view",
        "//kernels:tone_map",
    ],
)

ff_library(
    name = "nvdec_caps",
    srcs = [],
)

ff_library(
    name = "nvdec_limits",
    implementation_deps = [":nvdec_caps"],
    linkopts = ["-ldl"],
    deps = ["//core/data:picture"],
)

ff_library(
    name = "driver",
    srcs = [],
    deps = [
        ":nvdec_limits",
        ":row_math",
        "//core:status",
        "//core:status_marks",
        "//kernels:image_view",
    ],
)

ff_library(
    name = "no_driver",
    hdrs = [],
    deps = [":driver"],
)

ff_library(
    name = "gpu_pool",
    deps = [
        ":driver",
        "//core/threads:per_process",
    ],
)

ff_library(
    name = "nvdec_pool",
    deps = [
        "//core:status",
        "//core/threads:interrupt",
        "//core/threads:per_process",
    ],
)

ff_library(
    name = "gpu_launch",
    deps = [
        ":gpu",
        ":row_math",
    ],
)

ff_library(
    name = "device_tensor",
    implementation_deps = [":gpu"],
    visibility = PUBLIC,
    deps = ["//core/data:tensor"],
)

ff_library(
    name = "gpu_staging",
    deps = [
        ":gpu",
        ":gpu_launch",
        ":job_plan",
        "//core/data:picture",
        "//core/threads:work_meter",
    ],
)

ff_library(
    name = "gpu_render",
    deps = [":gpu_staging"],
)

ff_library(
    name = "host_launch",
    testonly = True,
    deps = [":row_math"],
)
