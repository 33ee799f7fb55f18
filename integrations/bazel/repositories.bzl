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
_SYSTEMS = {"linux": Label("@platforms//os:linux"), "mac": Label("@platforms//os:macos"), "windows": Label("@platforms//os:windows")}
_PROCESSORS = {"aarch64": Label("@platforms//cpu:aarch64"), "amd64": Label("@platforms//cpu:x86_64"), "x86_64": Label("@platforms//cpu:x86_64")}

def _constraints(name, table):
    return [str(label) for start, label in table.items() if name.startswith(start)]

def _find(ctx, name, suffix):
    for candidate in [name + suffix, name]:
        path = ctx.workspace_root.get_child(candidate) if "/" in candidate or "\\" in candidate else ctx.which(candidate)
        if path and path.exists:
            return path
    return None

def _installed_hlslc_impl(ctx):
    suffix = ".exe" if ctx.os.name.startswith("windows") else ""
    named = ctx.attr.path or ctx.os.environ.get("HLSLC")
    program = _find(ctx, named or "hlslc", suffix)
    if named and not program:
        fail("The shader compiler `%s` was not found." % named)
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

installed_hlslc = repository_rule(
    implementation = _installed_hlslc_impl,
    doc = "A repository with a toolchain for the program, which thus becomes a declared input of every compile.",
    attrs = {"path": attr.string(doc = "The program. By default $HLSLC, or hlslc on the PATH.")},
    environ = ["HLSLC", "PATH"],
    local = True,
)

def hlslc_program(name, **attributes):
    """Does in a WORKSPACE file what the module does by itself."""
    installed_hlslc(name = name, **attributes)
    native.register_toolchains("@%s//:all" % name)
