//! The text of `--help` and `--version`.

use crate::driver::options::table::{Effect, Flag, Operand, SECTIONS};

pub(super) const VERSION: &str = concat!("hlslc ", env!("CARGO_PKG_VERSION"), " (compatible with dxc 1.9)\n");

const USAGE: &str = "\
Compiles HLSL to signed DXIL, with dxc's options.

Usage: hlslc -T PROFILE [OPTIONS] INPUT
       hlslc build MANIFEST --out DIR    compile many shaders; see hlslc build --help
       hlslc schema                      print the JSON schema of a manifest
       hlslc validate FILE...            check containers
       hlslc completions SHELL           print a completion script

Options can start with - or /, and @FILE reads more of them from a file.
";

pub(super) fn text() -> String {
    let mut text = USAGE.to_owned();
    for (heading, flags) in
        SECTIONS.iter().filter(|(_, flags)| !matches!(flags[0].effect, Effect::None | Effect::Refused))
    {
        text += &format!("\n{heading}:\n");
        text.extend(flags.iter().map(|flag| format!("  {:<30} {}\n", synopsis(flag), flag.help)));
    }
    text
}

fn synopsis(flag: &Flag) -> String {
    let gap = if matches!(flag.operand, Operand::None | Operand::Joined(_)) { "" } else { " " };
    format!("{}{gap}{}", flag.spelling(), flag.operand.placeholder())
}
