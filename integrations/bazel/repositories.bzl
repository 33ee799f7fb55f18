"""Makes an installed hlslc available to the rules."""

def _hlslc_program_impl(ctx):
    program = ctx.attr.path or ctx.os.environ.get("HLSLC") or ctx.which("hlslc")
    if not program or not ctx.path(program).exists:
        fail("hlslc was not found. Put it on the PATH, set HLSLC, or give hlslc_program a path.")
    name = "bin/hlslc.exe" if "windows" in ctx.os.name else "bin/hlslc"
    ctx.symlink(program, name)
    ctx.file("BUILD.bazel", 'alias(name = "hlslc", actual = "%s", visibility = ["//visibility:public"])\n' % name)

hlslc_program = repository_rule(
    implementation = _hlslc_program_impl,
    doc = "A repository whose target `hlslc` is the program, which thus becomes a declared input of every compile.",
    attrs = {"path": attr.string(doc = "The program. By default $HLSLC, or hlslc on the PATH.")},
    environ = ["HLSLC", "PATH"],
    local = True,
)
