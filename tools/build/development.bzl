"""What only the tests, the benchmarks and the Python module need. A consumer installs none of it."""

load(":commands.bzl", "conda_prefix", "output_of")
load(":prebuilt.bzl", "BUILD_HEAD", "prebuilt_library")

_LIBRARIES = {
    "benchmark": (["benchmark"], ["benchmark"]),
    "googletest": (["gmock", "gtest"], ["gmock_main", "gmock", "gtest"]),
    "opencv_imgcodecs": (["opencv4/opencv2"], ["opencv_imgcodecs"]),
}

_OTHER_TARGETS = """
exports_files(["bin/ffmpeg"])

cc_library(name = "static_libgcc", srcs = ["libgcc.a"], deps = ["@framefeed_libraries//:cxx_runtime"])

cc_library(
    name = "nanobind",
    srcs = ["nanobind/src/nb_combined.cpp"],
    hdrs = glob(["nanobind/include/**", "nanobind/ext/**"]),
    textual_hdrs = glob(["nanobind/src/*"]),
    copts = ["-fno-strict-aliasing", "-fvisibility=hidden", "-w"],
    includes = ["nanobind/ext/robin_map/include", "nanobind/include"],
    linkstatic = True,
    deps = ["@framefeed_python//:headers"],
)
"""

_PYTHON_HEADERS = """
cc_library(
    name = "headers",
    hdrs = glob(["headers/**"]),
    defines = {defines},
    includes = ["headers"],
)
"""

def _prefix(ctx):
    return ctx.os.environ.get("FRAMEFEED_PREFIX") or conda_prefix(ctx, Label("//:environment.lock"))

def _libraries_impl(ctx):
    prefix = _prefix(ctx)
    build = BUILD_HEAD + _OTHER_TARGETS
    for name, (headers, libraries) in _LIBRARIES.items():
        build += prebuilt_library(ctx, prefix, name, headers, libraries, ["@framefeed_libraries//:cxx_runtime"])
    ctx.symlink(prefix + "/bin/ffmpeg", "bin/ffmpeg")
    ctx.symlink(output_of(ctx, [prefix + "/bin/gcc", "-print-libgcc-file-name"]), "libgcc.a")
    find_nanobind = "import nanobind; print(nanobind.__path__[0])"
    ctx.symlink(output_of(ctx, [prefix + "/bin/python", "-I", "-c", find_nanobind]), "nanobind")
    ctx.file("BUILD", build)
    ctx.file("prefix.bzl", "PREFIX = %r\n" % prefix)

_libraries = repository_rule(_libraries_impl, environ = ["FRAMEFEED_PREFIX"])

def python_of(ctx):
    """The interpreter that the module is built for."""
    return ctx.os.environ.get("FRAMEFEED_PYTHON") or _prefix(ctx) + "/bin/python"

def _python_impl(ctx):
    find_headers = "import sysconfig; print(sysconfig.get_path('include'))"
    ctx.symlink(output_of(ctx, [python_of(ctx), "-I", "-c", find_headers]), "headers")

    # One module then serves every Python from 3.12 on.
    ask_for_stable_abi = "import sys; print(sys.version_info >= (3, 12) and 't' not in sys.abiflags)"
    is_stable = output_of(ctx, [python_of(ctx), "-I", "-c", ask_for_stable_abi]) == "True"
    defines = ["Py_LIMITED_API=0x030C0000"] if is_stable else []
    ctx.file("BUILD", BUILD_HEAD + _PYTHON_HEADERS.format(defines = defines))

_python = repository_rule(_python_impl, environ = ["FRAMEFEED_PREFIX", "FRAMEFEED_PYTHON"])

# buildifier: disable=unnamed-macro
def development_repositories():
    _libraries(name = "framefeed_development")
    _python(name = "framefeed_python")
