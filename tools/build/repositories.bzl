"""The repositories that framefeed's public targets need."""

load(":commands.bzl", "conda_prefix")
load(":cuda.bzl", "cuda_toolkit")
load(":prebuilt.bzl", "BUILD_HEAD", "CXX_RUNTIME", "link_file", "link_shared_libraries", "prebuilt_library")

_ABSEIL = [
    "base",
    "city",
    "cord",
    "crc32c",
    "hash",
    "int128",
    "status",
    "statusor",
    "str_format_internal",
    "strings",
    "throw_delegate",
]

# Each target's headers and libraries. After a change here, run tools/lock_environments environment.yml.
_LIBRARIES = {
    "abseil": (["absl"], ["absl_" + name for name in _ABSEIL]),
    "aws": (["aws"], ["aws-c-auth"]),
    "cli11": (["CLI"], []),
    "curl": (["curl"], ["curl"]),
    "ffmpeg": (["libavcodec", "libavformat", "libavutil", "libswresample", "libswscale"], ["avformat", "swscale"]),
    "giflib": (["gif_lib.h"], ["gif"]),
    "highway": (["hwy"], ["hwy"]),
    "libavif": (["avif"], ["avif"]),
    "libdeflate": (["libdeflate.h"], ["deflate"]),
    "libjpeg": (["jconfig.h", "jerror.h", "jmorecfg.h", "jpeglib.h"], ["jpeg"]),
    "libpng": (["png.h", "pngconf.h", "pnglibconf.h"], ["png16"]),
    "libtiff": (["tiff.h", "tiffconf.h", "tiffio.h", "tiffvers.h"], ["tiff"]),
    "libwebp": (["webp"], ["webpdemux"]),
    "opencv": (["opencv4/opencv2"], ["opencv_imgproc"]),
    "protobuf": (["google", "utf8_range.h", "utf8_validity.h"], ["protobuf"]),
    "pugixml": (["pugiconfig.hpp", "pugixml.hpp"], ["pugixml"]),
    "simdjson": (["simdjson.h"], ["simdjson"]),
    "utf8proc": (["utf8proc.h"], ["utf8proc"]),
    "yaml_cpp": (["yaml-cpp"], ["yaml-cpp"]),
    "zlib": (["zconf.h", "zlib.h"], ["z"]),
    "zstd": (["zstd.h", "zstd_errors.h"], ["zstd"]),
}

# The libraries need a newer C++ runtime than many systems have.
_OTHER_TARGETS = """
cc_library(name = "cxx_runtime", srcs = {cxx_runtime}, linkopts = ["-pthread"])

prebuilt_program(name = "protoc", src = "{protoc}", data = {protoc_libraries})

filegroup(name = "well_known_protos", srcs = glob(["protobuf/google/protobuf/*.proto"]))
"""

def _libraries_impl(ctx):
    prefix = ctx.os.environ.get("FRAMEFEED_PREFIX") or conda_prefix(ctx, Label("//third_party:libraries.lock"))
    build = 'load("%s", "prebuilt_program")' % Label(":prebuilt.bzl") + BUILD_HEAD + _OTHER_TARGETS.format(
        cxx_runtime = link_shared_libraries(ctx, prefix, CXX_RUNTIME),
        protoc = link_file(ctx, prefix, "bin/protoc"),
        protoc_libraries = link_shared_libraries(ctx, prefix, ["bin/protoc"]),
    )
    for name, (headers, libraries) in _LIBRARIES.items():
        build += prebuilt_library(ctx, prefix, name, headers, libraries, [":cxx_runtime"])
    ctx.file("BUILD", build)

_libraries = repository_rule(_libraries_impl, environ = ["FRAMEFEED_PREFIX"])

# buildifier: disable=unnamed-macro
def framefeed_repositories():
    """Defines the repositories that framefeed needs. Call it from a WORKSPACE file."""
    _libraries(name = "framefeed_libraries")
    cuda_toolkit(name = "framefeed_cuda")

libraries = module_extension(lambda _: framefeed_repositories())
