load("//tools/build:defs.bzl", "ff_component", "ff_library", "ff_test")

package(default_visibility = ["//:from_loader"])

ff_library(
    name = "soft_labels",
    deps = ["//pipeline:batch"],
)

ff_component(
    name = "mix_up",
    implementation_deps = [
        ":soft_labels",
        "//core:distributions",
        "//core/threads:work_meter",
        "//kernels:cross_fade",
        "//kernels:swap_bytes",
        "//kernels/gpu:device_tensor",
    ],
    deps = ["//pipeline:batch_transform"],
)

ff_test(
    name = "mix_up_test",
    deps = [
        ":mix_up",
    ],
)
