"""Commands that repository rules run."""

def output_of(ctx, command, **kwargs):
    """Runs a command, whose failure ends the build.

    Args:
      ctx: The repository rule's context.
      command: The program and its arguments.
      **kwargs: Passed to ctx.execute.

    Returns:
      What it printed.
    """
    result = ctx.execute(command, timeout = 3600, **kwargs)
    if result.return_code:
        fail("%s failed:\n%s" % (command[0], result.stderr))
    return result.stdout.strip()

def conda_prefix(ctx, lock):
    """Installs the conda packages of a lock file, unless they are there already.

    Args:
      ctx: The repository rule's context.
      lock: The lock file's label.

    Returns:
      Their folder.
    """
    ctx.report_progress("Installing %s" % lock)
    prefix = output_of(ctx, [ctx.path(Label("//tools:conda_prefix")), ctx.path(lock)])

    # Bazel runs the rule again when a file that it read changes, or is deleted with the cache.
    ctx.read(lock)
    ctx.read(prefix + "/.complete")
    return prefix
