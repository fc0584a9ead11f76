"""The venv that runs the Python tests. Only framefeed's own WORKSPACE has it."""

load("//tools/build:commands.bzl", "output_of")
load("//tools/build:development.bzl", "python_of")

def _venv_impl(ctx):
    ctx.report_progress("Installing the Python tests' packages")
    output_of(ctx, [python_of(ctx), "-I", "-m", "venv", "venv"])
    python = ctx.path("venv/bin/python")
    requirements = ctx.read(Label(":requirements.txt"))
    ctx.file("requirements.txt", requirements)
    output_of(ctx, [python, "-I", "-m", "pip", "install", "--quiet", "--requirement", "requirements.txt"])

    # The tests expect the command beside the interpreter, where pip would put it.
    ctx.file("venv/bin/framefeed", '#!/bin/sh\nexec "${0%/*}/python" -m framefeed "$@"\n')
    ctx.file("BUILD", "")
    ctx.file("venv.bzl", "PYTHON = %r\n" % str(python))

python_test_venv = repository_rule(_venv_impl, environ = ["FRAMEFEED_PREFIX", "FRAMEFEED_PYTHON"])
