"""The module extension that finds the installed hlslc."""

load(":repositories.bzl", "hlslc_program")

def _hlslc_impl(ctx):
    paths = [program.path for module in ctx.modules if module.is_root for program in module.tags.program]
    hlslc_program(name = "hlslc", path = paths[-1] if paths else "", optional = True)
    return ctx.extension_metadata(reproducible = True)

hlslc = module_extension(
    implementation = _hlslc_impl,
    tag_classes = {
        "program": tag_class(
            doc = "Names the program, in place of $HLSLC or the PATH.",
            attrs = {"path": attr.string(mandatory = True, doc = "Absolute, or from the root of the workspace.")},
        ),
    },
)
