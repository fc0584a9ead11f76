"""Compiles one .proto file to a C++ library, and gathers all of them for //proto."""

load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools/build/precompiled:precompiled.bzl", "precompiled_copts", "precompiled_deps", "precompiled_files")
load(":own_build.bzl", "IS_OWN_BUILD")

_ImportsInfo = provider("The protos that a target offers.", fields = ["files"])

def _import_path(file, prefix):
    path = file.short_path
    if path.startswith("../"):
        path = path.split("/", 2)[2]
    return prefix + path

def _generate_impl(ctx):
    own = (_import_path(ctx.file.src, ctx.attr.import_prefix), ctx.file.src)
    protos = depset([own], transitive = [dep[_ImportsInfo].files for dep in ctx.attr.deps])
    imports = protos.to_list() + [
        (file.path[file.path.rindex("google/protobuf/"):], file)
        for file in ctx.files._well_known
    ]
    outputs = [ctx.outputs.hdr, ctx.outputs.cc, ctx.outputs.comments]
    ctx.actions.run(
        executable = ctx.file._script,
        arguments = ["edited" if IS_OWN_BUILD else "plain", ctx.executable._protoc.path, own[0]] +
                    [file.path for file in outputs] +
                    ["-I%s=%s" % (path, file.path) for path, file in imports],
        inputs = [file for _, file in imports],
        tools = [ctx.executable._protoc],
        outputs = outputs,
        mnemonic = "Protoc",
        use_default_shell_env = True,
    )
    return [_ImportsInfo(files = protos)]

_generate = rule(
    _generate_impl,
    attrs = {
        "cc": attr.output(),
        "comments": attr.output(),
        "deps": attr.label_list(providers = [_ImportsInfo]),
        "hdr": attr.output(),
        "import_prefix": attr.string(),
        "src": attr.label(allow_single_file = [".proto"]),
        "_protoc": attr.label(
            default = Label("//third_party/protobuf:protoc"),
            allow_files = True,
            executable = True,
            cfg = "exec",
        ),
        "_script": attr.label(default = Label(":compile_proto.sh"), allow_single_file = True),
        "_well_known": attr.label(default = Label("//third_party/protobuf:well_known_protos")),
    },
)

# What a generated source includes.
GENERATED_DEPS = [Label("//core/config:proto_comments"), Label("//third_party/protobuf")]

def generated_sources(stem):
    """What must be compiled for STEM.proto. In framefeed's own build, the first holds the second."""
    return [stem + ".pb.cc"] + ([] if IS_OWN_BUILD else [stem + ".comments.cc"])

def proto_sources(name, src, deps, include_prefix, visibility):
    """Defines NAME_sources, which generates the C++ files of `src`."""
    stem = src.removesuffix(".proto")
    _generate(
        name = name + "_sources",
        src = src,
        hdr = stem + ".pb.h",
        cc = stem + ".pb.cc",
        comments = stem + ".comments.cc",
        deps = [str(native.package_relative_label(dep)) + "_sources" for dep in deps],
        import_prefix = include_prefix + "/" if include_prefix else "",
        visibility = visibility,
    )

def proto_cc_library(name, src, deps = [], include_prefix = None, visibility = None):
    """Defines `name`, the C++ library of `src`.

    Args:
      name: The library's name.
      src: The .proto file.
      deps: Other targets of this macro that `src` imports.
      include_prefix: A folder put before the path in imports and includes.
      visibility: The library's visibility.
    """
    stem = src.removesuffix(".proto")
    proto_sources(name, src, deps, include_prefix, visibility)
    cc_library(
        name = name,
        srcs = generated_sources(stem),
        hdrs = [stem + ".pb.h"],
        additional_compiler_inputs = precompiled_files("protobuf"),
        copts = ["-w"] + precompiled_copts("protobuf"),
        implementation_deps = precompiled_deps("protobuf"),
        include_prefix = include_prefix,
        strip_include_prefix = "/" if include_prefix else None,
        linkstatic = True,
        alwayslink = True,
        deps = deps + GENERATED_DEPS,
        visibility = visibility,
    )

def package_protos(name = "protos"):
    """Offers the package's protos to //proto. Only a package's first call has an effect."""
    if not native.existing_rule(name):
        native.filegroup(name = name, srcs = native.glob(["*.proto"]), visibility = ["//proto:__pkg__"])

def _at_import_paths_impl(ctx):
    links = [ctx.actions.declare_file(_import_path(file, "framefeed/")) for file in ctx.files.srcs]
    for link, file in zip(links, ctx.files.srcs):
        ctx.actions.symlink(output = link, target_file = file)
    return [DefaultInfo(files = depset(links))]

protos_at_import_paths = rule(
    _at_import_paths_impl,
    doc = "Links protos into this package, since a proto_library takes none from another.",
    attrs = {"srcs": attr.label_list(allow_files = [".proto"])},
)
