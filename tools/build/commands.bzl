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

def conda_prefix(ctx, environment):
    """The folder of the conda environment that a label describes."""
    ctx.report_progress("Installing %s; the first time, that takes about a minute" % environment)
    return output_of(ctx, [ctx.path(Label("//tools:conda_prefix")), ctx.path(environment)])
