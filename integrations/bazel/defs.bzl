"""Rules that compile HLSL to DXIL.

Actions name only declared inputs, by paths relative to the execution root, so their results can be shared.
"""

load(":toolchain.bzl", "TOOLCHAIN_TYPE")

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

# A WORKSPACE file names the program as the repository @hlslc, and registers no toolchain.
_IS_MODULE = str(TOOLCHAIN_TYPE).startswith("@@")

_COMPILING_ATTRIBUTES = _COMMON_ATTRIBUTES | {
    "opts": attr.string_list(doc = "Further arguments for each compile."),
    "compiler": attr.label(
        doc = "The program, in place of the toolchain's.",
        default = None if _IS_MODULE else "@hlslc//:hlslc",
        allow_single_file = True,
        executable = True,
        cfg = "exec",
    ),
}

_TOOLCHAINS = [config_common.toolchain_type(TOOLCHAIN_TYPE, mandatory = False)] if _IS_MODULE else []

def _compiler(ctx):
    if ctx.attr.compiler:
        return ctx.executable.compiler
    toolchain = ctx.toolchains[TOOLCHAIN_TYPE]
    if not toolchain:
        fail("There is no hlslc for the execution platform. Put it on the PATH, set HLSLC, or register a toolchain.")
    return toolchain.compiler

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
        executable = _compiler(ctx),
        toolchain = TOOLCHAIN_TYPE if _IS_MODULE else None,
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
    toolchains = _TOOLCHAINS,
    attrs = _COMPILING_ATTRIBUTES | {
        "src": attr.label(allow_single_file = True, mandatory = True),
        "profile": attr.string(mandatory = True, doc = "Such as ps_6_0."),
        "entry": attr.string(default = "main"),
        "header": attr.bool(doc = "Also make <name>.h, which defines g_<name>."),
    },
)

def _hlsl_manifest_impl(ctx):
    info = _collect(ctx)
    folder = ctx.actions.declare_directory(ctx.label.name)
    outputs = [folder]
    args = ctx.actions.args()
    args.add_all(["build", ctx.file.manifest, "--out", folder.path, "--no-state", "--quiet"])
    if ctx.attr.configuration:
        args.add("--configuration", ctx.attr.configuration)
    else:
        args.add("--optional-configuration", "debug" if ctx.var["COMPILATION_MODE"] == "dbg" else "release")
    for option, file in [("--cpp-header", ctx.outputs.cpp_header), ("--rust-module", ctx.outputs.rust_module)]:
        if file:
            outputs.append(file)
            args.add(option, file)
    if ctx.attr.cpp_namespace:
        args.add("--cpp-namespace", ctx.attr.cpp_namespace)
    if ctx.attr.cpp_embed:
        args.add("--cpp-embed")
    args.add_all(info.includes, before_each = "-I")
    args.add_all(info.defines, before_each = "-D")
    args.add_all("--", ctx.attr.opts)
    ctx.actions.run(
        executable = _compiler(ctx),
        toolchain = TOOLCHAIN_TYPE if _IS_MODULE else None,
        arguments = [args],
        inputs = depset([ctx.file.manifest] + ctx.files.srcs, transitive = [info.headers]),
        outputs = outputs,
        mnemonic = "HlslBuild",
        progress_message = "Building the shaders of %{label}",
    )
    return [DefaultInfo(files = depset(outputs), runfiles = ctx.runfiles([folder]))]

hlsl_manifest = rule(
    implementation = _hlsl_manifest_impl,
    doc = "Builds a whole manifest into the folder <name>. It is one action, in which permutations share their work.",
    toolchains = _TOOLCHAINS,
    attrs = _COMPILING_ATTRIBUTES | {
        "manifest": attr.label(allow_single_file = True, mandatory = True),
        "srcs": attr.label_list(allow_files = True, doc = "The sources, and what they include."),
        "configuration": attr.string(doc = "By default `debug` under -c dbg and else `release`, if the manifest has it."),
        "cpp_header": attr.output(doc = "The C++ header to write."),
        "cpp_namespace": attr.string(doc = "Its namespace; by default its file name."),
        "cpp_embed": attr.bool(doc = "Put the containers' bytes in it."),
        "rust_module": attr.output(doc = "The Rust module to write. It includes the containers from the folder."),
    },
)
