"""The toolchain, which tells the rules what program to run on each execution platform."""

TOOLCHAIN_TYPE = Label("//:toolchain_type")

def _hlslc_toolchain_impl(ctx):
    return [platform_common.ToolchainInfo(compiler = ctx.executable.compiler)]

hlslc_toolchain = rule(
    implementation = _hlslc_toolchain_impl,
    doc = "An hlslc program, for a `toolchain` of the type @rules_hlslc//:toolchain_type.",
    attrs = {"compiler": attr.label(mandatory = True, allow_single_file = True, executable = True, cfg = "exec")},
)
