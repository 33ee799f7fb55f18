"""Rules that compile HLSL to DXIL.

Actions name only declared inputs, by paths relative to the execution root, so their results can be shared.
"""

HlslInfo = provider(
    doc = "Headers, and what a shader needs to include them.",
    fields = {"headers": "depset of files", "includes": "depset of directories", "defines": "depset of macros"},
)

_COMMON_ATTRIBUTES = {
    "hdrs": attr.label_list(allow_files = True, doc = "Files that can be included."),
    "includes": attr.string_list(doc = "Directories to search, relative to the package."),
    "defines": attr.string_list(doc = "NAME or NAME=VALUE."),
    "deps": attr.label_list(providers = [HlslInfo], doc = "hlsl_library targets."),
}

def _join(*parts):
    return "/".join([part for part in parts if part and part != "."]) or "."

def _collect(ctx):
    deps = [dep[HlslInfo] for dep in ctx.attr.deps]

    # Generated headers are in the same package under the output root.
    roots = depset([""] + [header.root.path for header in ctx.files.hdrs]).to_list()
    package = _join(ctx.label.workspace_root, ctx.label.package)
    includes = [_join(root, package, include) for include in ctx.attr.includes for root in roots]
    return HlslInfo(
        headers = depset(ctx.files.hdrs, transitive = [dep.headers for dep in deps]),
        includes = depset(includes, transitive = [dep.includes for dep in deps], order = "preorder"),
        defines = depset(ctx.attr.defines, transitive = [dep.defines for dep in deps]),
    )

def _hlsl_library_impl(ctx):
    return [_collect(ctx), DefaultInfo(files = depset(ctx.files.hdrs))]

hlsl_library = rule(
    implementation = _hlsl_library_impl,
    doc = "Headers that shaders share.",
    attrs = _COMMON_ATTRIBUTES,
)

def _hlsl_shader_impl(ctx):
    info = _collect(ctx)
    outputs = [ctx.actions.declare_file(ctx.label.name + ".dxil")]
    args = ctx.actions.args()
    args.add_all(["-T", ctx.attr.profile, "-E", ctx.attr.entry, "-Fo", outputs[0]])
    args.add_all(info.includes, before_each = "-I")
    args.add_all(info.defines, before_each = "-D")
    if ctx.attr.header:
        outputs.append(ctx.actions.declare_file(ctx.label.name + ".h"))
        variable = "".join([letter if letter.isalnum() else "_" for letter in ctx.label.name.elems()])
        args.add_all(["-Fh", outputs[1], "-Vn", "g_" + variable])
    args.add_all(ctx.attr.opts)
    args.add(ctx.file.src)
    ctx.actions.run(
        executable = ctx.executable.compiler,
        arguments = [args],
        inputs = depset([ctx.file.src], transitive = [info.headers]),
        outputs = outputs,
        mnemonic = "HlslCompile",
        progress_message = "Compiling shader %{label}",
    )
    return [DefaultInfo(files = depset(outputs))]

hlsl_shader = rule(
    implementation = _hlsl_shader_impl,
    doc = "Compiles one entry point, or one library, to <name>.dxil.",
    attrs = _COMMON_ATTRIBUTES | {
        "src": attr.label(allow_single_file = True, mandatory = True),
        "profile": attr.string(mandatory = True, doc = "Such as ps_6_0."),
        "entry": attr.string(default = "main"),
        "opts": attr.string_list(doc = "Further arguments for hlslc."),
        "header": attr.bool(doc = "Also make <name>.h, which defines g_<name>."),
        "compiler": attr.label(default = "@hlslc//:hlslc", allow_single_file = True, executable = True, cfg = "exec"),
    },
)
