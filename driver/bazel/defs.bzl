"""Rules that compile HLSL shaders, and their permutations, with hlslc."""

HlslInfo = provider(
    doc = "The files that a shader may include.",
    fields = {
        "headers": "A depset of the files.",
        "includes": "A depset of the folders for -I.",
    },
)

_EXTENSIONS = {"cpu": "o", "llvm": "ll", "spirv": "spv"}

def _include_folders(ctx):
    folders = []
    for folder in ctx.attr.includes:
        parts = [ctx.label.workspace_root, ctx.label.package, folder]
        path = "/".join([part for part in parts if part and part != "."])
        folders += [path or ".", ctx.bin_dir.path + "/" + path]
    return folders

def _gather(ctx):
    return HlslInfo(
        headers = depset(ctx.files.hdrs, transitive = [dep[HlslInfo].headers for dep in ctx.attr.deps]),
        includes = depset(
            _include_folders(ctx),
            transitive = [dep[HlslInfo].includes for dep in ctx.attr.deps],
            order = "preorder",
        ),
    )

def _hlsl_library(ctx):
    info = _gather(ctx)
    return [DefaultInfo(files = info.headers), info]

def _permutations(choices):
    """Gives a suffix and flags for each combination, as a batch file's -D NAME={a,b} does."""
    made = [("", [])]
    for macro, values in choices.items():
        if not values or len(depset(values).to_list()) != len(values):
            fail("the permutations of '%s' need at least one value, and none twice" % macro)
        made = [
            (suffix + ".%s_%s" % (macro, value), flags + ["-D%s=%s" % (macro, value)]) if value else (suffix, flags)
            for suffix, flags in made
            for value in values
        ]
    return made

def _compile(ctx, info, target, suffix, definitions):
    name = "%s%s.%s" % (ctx.label.name, suffix, _EXTENSIONS.get(target, target))
    outputs = [ctx.actions.declare_file(name)]
    args = ctx.actions.args()
    args.add_all(ctx.files.plugins, before_each = "-load-plugin")
    args.add_all(["-target", target, "-T", ctx.attr.profile])
    if ctx.attr.entry:
        args.add("-E", ctx.attr.entry)
    args.add_all(info.includes, before_each = "-I")
    args.add_all(ctx.attr.defines, format_each = "-D%s")
    args.add_all(ctx.attr.flags + definitions)
    args.add(ctx.file.src)
    args.add("-Fo", outputs[0])
    for flag, extension in ctx.attr.extra_outputs.items():
        outputs.append(ctx.actions.declare_file(name + "." + extension))
        args.add(flag, outputs[-1])
    args.use_param_file("--flagfile=%s", use_always = True)
    args.set_param_file_format("multiline")

    # A worker is started again when one of its tools changes.
    installed = [file for file in ctx.files._installed_plugins if target not in ("dxil", "spirv")]
    ctx.actions.run(
        executable = ctx.file.compiler,
        arguments = [args],
        inputs = depset([ctx.file.src], transitive = [info.headers]),
        tools = installed + ctx.files.plugins,
        outputs = outputs,
        mnemonic = "HlslCompile",
        progress_message = "Compiling shader " + name,
        execution_requirements = {"supports-workers": "1"},
    )
    return outputs

def _hlsl_shader(ctx):
    info = _gather(ctx)
    groups = {}
    for target in ctx.attr.targets:
        outputs = []
        for suffix, definitions in _permutations(ctx.attr.permutations):
            outputs += _compile(ctx, info, target, suffix, definitions)
        groups[target] = depset(outputs)
    files = depset(transitive = groups.values())
    return [DefaultInfo(files = files, runfiles = ctx.runfiles(transitive_files = files)), OutputGroupInfo(**groups)]

_INCLUDE_ATTRIBUTES = {
    "deps": attr.label_list(providers = [HlslInfo], doc = "Libraries whose files may be included."),
    "hdrs": attr.label_list(allow_files = True, doc = "Files that may be included."),
    "includes": attr.string_list(doc = "Folders for -I, relative to the package."),
}

hlsl_library = rule(
    doc = "Files that shaders include.",
    implementation = _hlsl_library,
    attrs = _INCLUDE_ATTRIBUTES,
)

hlsl_shader = rule(
    doc = "Compiles a shader for each target and permutation.",
    implementation = _hlsl_shader,
    attrs = dict(
        _INCLUDE_ATTRIBUTES,
        compiler = attr.label(default = Label("//:bin/hlslc"), allow_single_file = True, cfg = "exec"),
        defines = attr.string_list(doc = "Macros, as NAME or NAME=VALUE."),
        entry = attr.string(doc = "The entry point, for -E."),
        extra_outputs = attr.string_dict(doc = "Flags that name an output, each with the extension to give it."),
        flags = attr.string_list(),
        permutations = attr.string_list_dict(doc = "The values of each macro. An empty one leaves it undefined."),
        plugins = attr.label_list(allow_files = True, cfg = "exec", doc = "For -load-plugin."),
        profile = attr.string(mandatory = True, doc = "For -T."),
        src = attr.label(allow_single_file = True, mandatory = True),
        targets = attr.string_list(default = ["dxil"], allow_empty = False),
        _installed_plugins = attr.label(default = Label("//:plugins"), cfg = "exec"),
    ),
)
