"""Turns the headers, shared libraries and programs of a conda environment into declared inputs."""

load(":commands.bzl", "output_of")

BUILD_HEAD = """
load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])
"""

# From Bazel 9 on, `includes` gives system headers, whose warnings are not shown, only with this feature.
_LIBRARY = """
cc_library(
    name = "{name}",
    srcs = {srcs},
    hdrs = glob(["{name}/**"]),
    features = ["system_include_paths"],
    includes = ["{name}"],
    deps = {deps},
)
"""

# These files of the C++ runtime have a target of their own, since nearly every library needs them.
CXX_RUNTIME = ("lib/libgcc_s.so.1", "lib/libstdc++.so.6")

def link_file(ctx, prefix, file):
    """Links a file of a prefix into the repository.

    Args:
      ctx: The repository rule's context.
      prefix: The folder that holds the file.
      file: Its path within that.

    Returns:
      The link's path.
    """

    # Bazel refuses to link two libraries of one path, even if they are in different repositories.
    link = ctx.name[ctx.name.rindex("framefeed_"):] + "/" + file
    if not ctx.path(link).exists:
        ctx.symlink(prefix + "/" + file, link)
    return link

def link_shared_libraries(ctx, prefix, files):
    """Links into the repository everything that loading `files` takes from a prefix.

    Args:
      ctx: The repository rule's context.
      prefix: The folder that holds `lib`.
      files: Shared libraries or programs, as paths within the prefix.

    Returns:
      The links' paths. Each has the name that the dynamic linker looks for.
    """
    found = []
    unread = list(files)

    # Starlark has no while loop.
    for _ in range(len(ctx.path(prefix + "/lib").readdir()) + len(files)):
        if not unread:
            break
        listing = output_of(ctx, ["readelf", "--dynamic", prefix + "/" + unread.pop()])
        for line in listing.splitlines():
            if "(SONAME)" in line or "(NEEDED)" in line:
                file = "lib/" + line[line.index("[") + 1:line.index("]")]
                if file not in found and ctx.path(prefix + "/" + file).exists:
                    found.append(file)
                    unread.append(file)
    return [link_file(ctx, prefix, file) for file in sorted(found)]

def prebuilt_library(ctx, prefix, name, headers, libraries, deps):
    """Links one library's files into the repository.

    Its headers get a folder of their own, so that replacing the library hides them. Its target also
    has the shared libraries that it loads, since Bazel puts a target's into one folder of the
    runfiles, and each looks for the others beside itself.

    Args:
      ctx: The repository rule's context.
      prefix: The conda environment's folder.
      name: The target's name.
      headers: Files and folders within the environment's `include`.
      libraries: Names as for the linker's -l.
      deps: The target's dependencies.

    Returns:
      The target's text, for the BUILD file.
    """
    for header in headers:
        ctx.symlink("%s/include/%s" % (prefix, header), name + "/" + header.split("/")[-1])
    files = link_shared_libraries(ctx, prefix, ["lib/lib%s.so" % library for library in libraries])
    srcs = [file for file in files if not file.endswith(CXX_RUNTIME)]
    return _LIBRARY.format(name = name, srcs = srcs, deps = deps)

def _program_impl(ctx):
    script = ctx.actions.declare_file(ctx.label.name)
    path = ctx.file.src.short_path.removeprefix("../")
    ctx.actions.write(script, '#!/bin/sh\nexec "$0.runfiles/%s" "$@"\n' % path, is_executable = True)
    return [DefaultInfo(executable = script, runfiles = ctx.runfiles([ctx.file.src] + ctx.files.data))]

prebuilt_program = rule(
    _program_impl,
    doc = "A program that build actions run, with its shared libraries among their inputs.",
    attrs = {"data": attr.label_list(allow_files = True), "src": attr.label(allow_single_file = True)},
    executable = True,
)
