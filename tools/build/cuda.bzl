"""The CUDA toolkit as a repository, which only --config=cuda fetches, and a rule for kernels."""

load(":commands.bzl", "conda_prefix")
load(":prebuilt.bzl", "link_file", "link_shared_libraries")

_BUILD = """
load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "cuda",
    srcs = {srcs},
    hdrs = glob(["include/*.h", "include/crt/*"]),
    features = ["system_include_paths"],
    includes = ["include"],
    linkopts = ["-ldl", "-lrt", "-pthread"],
    visibility = ["//visibility:public"],
)

exports_files(["nvcc"])
"""

_NVCC = """#!/bin/sh
exec '{home}/bin/nvcc' -ccbin '{compiler}' -I'{include}' "$@"
"""

def _toolkit_impl(ctx):
    home = ctx.os.environ.get("FRAMEFEED_CUDA_HOME") or conda_prefix(ctx, Label("//third_party/cuda:environment.lock"))
    target = home + ("/targets/sbsa-linux" if ctx.os.arch == "aarch64" else "/targets/x86_64-linux")
    if not ctx.path(target + "/include/nvjpeg.h").exists:
        fail("%s has no nvjpeg.h: FRAMEFEED_CUDA_HOME must name a CUDA toolkit with nvJPEG" % target)
    ctx.symlink(target + "/include", "include")
    ctx.file("nvcc", _NVCC.format(home = home, compiler = ctx.os.environ.get("CC", "gcc"), include = target + "/include"))

    # The runtime is linked in, so a machine needs only the driver and nvJPEG.
    runtime = link_file(ctx, target, "lib/libcudart_static.a")
    ctx.file("BUILD", _BUILD.format(srcs = [runtime] + link_shared_libraries(ctx, target, ["lib/libnvjpeg.so"])))

cuda_toolkit = repository_rule(_toolkit_impl, environ = ["CC", "FRAMEFEED_CUDA_HOME"])

# Newer GPUs compile the last one's PTX when they first load it.
_ARCHITECTURES = ["-gencode=arch=compute_%d,code=sm_%d" % (number, number) for number in (75, 80, 89, 90)] + [
    "-gencode=arch=compute_90,code=compute_90",
]

def cuda_object(name, src, hdrs, **kwargs):
    """Compiles one .cu file, which may include only `hdrs` and the toolkit, to NAME.o."""
    native.genrule(
        name = name,
        srcs = [src] + hdrs,
        outs = [name + ".o"],
        cmd = " ".join([
            'include=$$(mktemp -d); ln -s "$$(realpath $$(dirname $(location %s))/%s)" "$$include/framefeed";' % (
                src,
                "/".join([".."] * len(native.package_name().split("/"))),
            ),
            '$(location @framefeed_cuda//:nvcc) -std=c++20 -O3 -ftz=false -Werror=all-warnings -Xcompiler=-fPIC -I"$$include"',
        ] + _ARCHITECTURES + ['-c $(location %s) -o $@; rm -r "$$include"' % src]),
        tools = ["@framefeed_cuda//:nvcc"],
        **kwargs
    )
