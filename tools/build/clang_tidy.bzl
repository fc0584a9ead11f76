"""Runs clang-tidy on each hand-written C++ source as a cached action."""

_PRECOMPILED = "framefeed/tools/build/precompiled/"

def _clang_tidy_impl(target, ctx):
    if CcInfo not in target and ctx.rule.kind != "cc_binary" or target.label.workspace_name:
        return []
    deps = getattr(ctx.rule.attr, "deps", []) + getattr(ctx.rule.attr, "implementation_deps", [])
    context = cc_common.merge_compilation_contexts(
        compilation_contexts = [t[CcInfo].compilation_context for t in [target] + deps if CcInfo in t],
    )
    toolchain = ctx.attr._toolchain[cc_common.CcToolchainInfo]

    # Clang reads GCC's standard library, but needs its own intrinsics.
    folders = toolchain.built_in_include_directories
    system = [f for f in folders if "/c++" in f] + [f for f in folders if "/lib/gcc/" not in f]
    flags = ["-xc++", "-std=c++20", "-DNDEBUG", "-nostdlibinc", "-w"]
    for flag in getattr(ctx.rule.attr, "copts", []):
        if flag.startswith("-D"):
            flags.append(flag)
        if flag.startswith(_PRECOMPILED) and ctx.attr.precompiled:
            flags += ["-include-pch", "%s/%s.pch" % (ctx.attr.precompiled, flag.removeprefix(_PRECOMPILED))]
    flags += ["-D" + define for define in context.defines.to_list()]
    flags += ["-D" + define.replace("\\", "") for define in getattr(ctx.rule.attr, "local_defines", [])]
    flags += ["-I" + folder for folder in context.includes.to_list()]
    flags += ["-iquote" + folder for folder in context.quote_includes.to_list()]
    flags += ["-isystem" + folder for folder in context.system_includes.to_list() + system]

    reports = []
    for source in getattr(ctx.rule.files, "srcs", []) + getattr(ctx.rule.files, "textual_hdrs", []):
        if not source.is_source or source.extension != "cc":
            continue
        report = ctx.actions.declare_file("%s.%s.tidy" % (target.label.name, source.basename))
        ctx.actions.run_shell(
            command = 'report=$1; shift; "$@" >"$report" 2>&1 || { cat "$report"; exit 1; }',
            arguments = [report.path, ctx.attr.clang_tidy, "--quiet", "--config-file=" + ctx.file._config.path, source.path, "--"] + flags,
            inputs = depset([source, ctx.file._config], transitive = [context.headers]),
            outputs = [report],
            mnemonic = "ClangTidy",
            progress_message = "clang-tidy " + source.short_path,
        )
        reports.append(report)
    return [OutputGroupInfo(clang_tidy = depset(reports))]

clang_tidy = aspect(
    _clang_tidy_impl,
    attrs = {
        "clang_tidy": attr.string(default = "clang-tidy", doc = "The program's path."),
        "precompiled": attr.string(default = "", doc = "A folder with Clang's NAME.h.pch for each precompiled header."),
        "_config": attr.label(default = "//:.clang-tidy", allow_single_file = True),
        "_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
    },
)
