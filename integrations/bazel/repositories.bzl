"""Makes a toolchain of the hlslc that is installed on this machine."""

_BUILD = """\
load("{rules}", "hlslc_toolchain")

alias(name = "hlslc", actual = "{program}", visibility = ["//visibility:public"])

hlslc_toolchain(name = "installed", compiler = ":hlslc")

toolchain(
    name = "toolchain",
    exec_compatible_with = {constraints},
    toolchain = ":installed",
    toolchain_type = "{type}",
)
"""

# By the start of what Java calls the system and the processor.
_SYSTEMS = {"linux": "os:linux", "mac": "os:macos", "windows": "os:windows"}
_PROCESSORS = {"aarch64": "cpu:aarch64", "amd64": "cpu:x86_64", "x86_64": "cpu:x86_64"}

def _constraints(name, table):
    return [str(Label("@platforms//" + value)) for start, value in table.items() if name.startswith(start)]

def _find(ctx, name, suffix):
    for candidate in [name + suffix, name]:
        path = ctx.workspace_root.get_child(candidate) if "/" in candidate or "\\" in candidate else ctx.which(candidate)
        if path and path.exists:
            return path
    return None

def _hlslc_program_impl(ctx):
    suffix = ".exe" if ctx.os.name.startswith("windows") else ""
    named = ctx.attr.path or ctx.os.environ.get("HLSLC")
    program = _find(ctx, named or "hlslc", suffix)
    if not program and (named or not ctx.attr.optional):
        fail("`%s` was not found. Put hlslc on the PATH, set HLSLC, or give its path." % (named or "hlslc"))
    if not program:
        # Every build of a workspace loads all its toolchains, and need not compile a shader.
        ctx.file("BUILD.bazel")
        return
    ctx.symlink(program, "bin/hlslc" + suffix)

    # Windows can have a copy in place of the link.
    ctx.watch(program)
    ctx.file("BUILD.bazel", _BUILD.format(
        rules = str(Label("//:toolchain.bzl")),
        program = "bin/hlslc" + suffix,
        constraints = _constraints(ctx.os.name, _SYSTEMS) + _constraints(ctx.os.arch, _PROCESSORS),
        type = str(Label("//:toolchain_type")),
    ))

hlslc_program = repository_rule(
    implementation = _hlslc_program_impl,
    doc = "A repository with a toolchain for the program, which thus becomes a declared input of every compile.",
    attrs = {
        "path": attr.string(doc = "The program. By default $HLSLC, or hlslc on the PATH."),
        "optional": attr.bool(doc = "The repository is empty if no program is named and none is on the PATH."),
    },
    environ = ["HLSLC", "PATH"],
    local = True,
)
