//! The text files that build systems read: depfiles and C headers.

use std::fmt::Write;

/// A rule, for Make and Ninja, by which `target` depends on `files`.
pub(crate) fn depfile(target: &str, files: &[String]) -> String {
    let files: Vec<String> = files.iter().map(|file| escape_for_make(file)).collect();
    format!("{}: {}\n", escape_for_make(target), files.join(" \\\n "))
}

fn escape_for_make(path: &str) -> String {
    let mut escaped = String::new();
    for (index, character) in path.char_indices() {
        match character {
            ' ' | '\t' => {
                let backslashes = path[..index].chars().rev().take_while(|&before| before == '\\');
                escaped.extend(backslashes.chain(['\\']));
            }
            '#' => escaped.push('\\'),
            // A drive letter's colon is understood as it is.
            ':' if !path[index + 1..].starts_with(['/', '\\']) => escaped.push('\\'),
            '$' => escaped.push('$'),
            _ => {}
        }
        escaped.push(character);
    }
    escaped
}

/// A C definition of the array `name`, after the disassembly as a comment.
pub(crate) fn c_header(name: &str, object: &[u8], disassembly: &str) -> String {
    let mut header = String::new();
    // Line comments that end in a visible character are safe whatever names and sources the disassembly quotes.
    for line in disassembly.split(['\n', '\r']).map(str::trim_end) {
        let guard = if line.ends_with('\\') || line.ends_with("??/") { " ." } else { "" };
        let _ = writeln!(header, "//{}{line}{guard}", if line.is_empty() { "" } else { " " });
    }
    let _ = writeln!(header, "\nconst unsigned char {name}[] = {{");
    for row in object.chunks(12) {
        header.push(' ');
        for byte in row {
            let _ = write!(header, " {byte:#04x},");
        }
        header.push('\n');
    }
    header + "};\n"
}
