"""Exposes the libraries of a conda environment, and a Python's headers, as Bazel repositories."""

load(":commands.bzl", "conda_prefix", "output_of")
load(":cuda.bzl", "cuda_toolkit")

# Each library gets an include folder of its own, so that replacing one hides its headers. Its
# packages are names for pkg-config, or flags where it has none.
_LIBRARIES = {
    "abseil": (["absl"], ["absl_cleanup", "absl_statusor", "absl_str_format", "absl_strings"]),
    "aws": (["aws"], ["-laws-c-auth", "-laws-c-sdkutils", "-laws-c-io", "-laws-c-common"]),
    "benchmark": (["benchmark"], ["benchmark"]),
    "cli11": (["CLI"], []),
    "curl": (["curl"], ["libcurl"]),
    "ffmpeg": (
        ["libavcodec", "libavformat", "libavutil", "libswresample", "libswscale"],
        ["libavformat", "libavcodec", "libswresample", "libswscale", "libavutil"],
    ),
    "giflib": (["gif_lib.h"], ["-lgif"]),
    "googletest": (["gmock", "gtest"], ["gmock_main", "gmock", "gtest"]),
    "highway": (["hwy"], ["libhwy"]),
    "libavif": (["avif"], ["-lavif"]),
    "libdeflate": (["libdeflate.h"], ["libdeflate"]),
    "libjpeg": (["jconfig.h", "jerror.h", "jmorecfg.h", "jpeglib.h"], ["libjpeg"]),
    "libpng": (["png.h", "pngconf.h", "pnglibconf.h"], ["libpng"]),
    "libtiff": (["tiff.h", "tiffconf.h", "tiffio.h", "tiffvers.h"], ["libtiff-4"]),
    "libwebp": (["webp"], ["libwebp", "libwebpdemux"]),
    "opencv": (["opencv4/opencv2"], ["opencv4"]),
    "protobuf": (["google", "utf8_range.h", "utf8_validity.h"], ["protobuf"]),
    "pugixml": (["pugiconfig.hpp", "pugixml.hpp"], ["pugixml"]),
    "simdjson": (["simdjson.h"], ["simdjson"]),
    "utf8proc": (["utf8proc.h"], ["libutf8proc"]),
    "yaml_cpp": (["yaml-cpp"], ["yaml-cpp"]),
    "zlib": (["zconf.h", "zlib.h"], ["zlib"]),
    "zstd": (["zstd.h", "zstd_errors.h"], ["libzstd"]),
}

_LIBRARY = """
cc_library(
    name = "{name}",
    hdrs = glob(["{name}/**"]),
    includes = ["{name}"],
    linkopts = {linkopts},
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

_HEAD = """
load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])
"""

_EXTRAS = """
exports_files(["bin/ffmpeg", "bin/ffprobe", "bin/protoc"])

filegroup(name = "well_known_protos", srcs = glob(["protobuf/google/protobuf/*.proto"]))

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

def _prefix(ctx):
    return ctx.os.environ.get("FRAMEFEED_PREFIX") or conda_prefix(ctx, Label("//:environment.yml"))

def _libraries_impl(ctx):
    prefix = _prefix(ctx)
    build = _HEAD + _EXTRAS
    for name, (folders, packages) in _LIBRARIES.items():
        for folder in folders:
            ctx.symlink("%s/include/%s" % (prefix, folder), name + "/" + folder.split("/")[-1])
        linkopts = []
        if packages:
            flags = " ".join(packages) if packages[0].startswith("-l") else output_of(
                ctx,
                [prefix + "/bin/pkg-config", "--libs-only-l"] + packages,
                environment = {"PKG_CONFIG_PATH": prefix + "/lib/pkgconfig"},
            )
            linkopts = [
                "-L%s/lib" % prefix,
                "-Wl,-rpath,%s/lib" % prefix,
                "-Wl,--push-state,--as-needed",
            ] + [flag for flag in flags.split(" ") if flag] + ["-Wl,--pop-state"]
        build += _LIBRARY.format(name = name, linkopts = linkopts)
    for program in ["ffmpeg", "ffprobe", "protoc"]:
        ctx.symlink("%s/bin/%s" % (prefix, program), "bin/" + program)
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
    ctx.file("BUILD", _HEAD + _PYTHON_HEADERS.format(defines = defines))

_python = repository_rule(_python_impl, environ = ["FRAMEFEED_PREFIX", "FRAMEFEED_PYTHON"])

# buildifier: disable=unnamed-macro
def framefeed_repositories():
    """Defines the repositories that framefeed needs. Call it from a WORKSPACE file."""
    _libraries(name = "framefeed_libraries")
    _python(name = "framefeed_python")
    cuda_toolkit(name = "framefeed_cuda")

libraries = module_extension(lambda _: framefeed_repositories())
