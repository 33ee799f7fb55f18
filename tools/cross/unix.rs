//! As `NAME.exe` under Wine, runs the Unix program `NAME.unix` that lies beside it.
//!
//! The tests start tools that this machine has only for itself. Wine can start those, but gives them no pipes and
//! their caller no exit status, so the streams go through files.

use std::ffi::{CStr, CString, c_char};
use std::io::{self, Write};
use std::path::Path;
use std::{env, fs, process};

#[link(name = "ntdll", kind = "raw-dylib")]
unsafe extern "system" {
    fn __wine_unix_spawnvp(arguments: *const *const c_char, wait: i32) -> i32;
}

#[link(name = "kernel32", kind = "raw-dylib")]
unsafe extern "C" {
    fn wine_get_unix_file_name(path: *const u16) -> *const c_char;
}

/// A path that starts with a drive as this machine knows it, and any other word as it is.
fn unix_word(word: &str) -> String {
    if !Path::new(word).is_absolute() {
        return word.to_owned();
    }
    let wide: Vec<u16> = word.encode_utf16().chain([0]).collect();
    // SAFETY: both strings end with a zero.
    unsafe {
        let name = wine_get_unix_file_name(wide.as_ptr());
        assert!(!name.is_null(), "{word} has no Unix name");
        CStr::from_ptr(name).to_string_lossy().into_owned()
    }
}

fn unix_path(path: &Path) -> String {
    unix_word(&path.to_string_lossy())
}

fn main() -> io::Result<()> {
    let streams = env::temp_dir().join(format!("unix-{}", process::id()));
    fs::create_dir_all(&streams)?;
    io::copy(&mut io::stdin(), &mut fs::File::create(streams.join("in"))?)?;

    let script = r#"exec "$@" <"$0/in" >"$0/out" 2>"$0/err""#;
    let program = unix_path(&env::current_exe()?.with_extension("unix"));
    let start = ["/bin/sh".to_owned(), "-c".to_owned(), script.to_owned(), unix_path(&streams), program];
    let words = start.into_iter().chain(env::args().skip(1).map(|word| unix_word(&word)));
    let words: Vec<CString> = words.map(CString::new).collect::<Result<_, _>>()?;
    let pointers: Vec<_> = words.iter().map(|word| word.as_ptr()).chain([std::ptr::null()]).collect();
    // SAFETY: this is a list of strings that ends with null.
    let status = unsafe { __wine_unix_spawnvp(pointers.as_ptr(), 1) };

    io::stdout().write_all(&fs::read(streams.join("out"))?)?;
    io::stdout().flush()?;
    io::stderr().write_all(&fs::read(streams.join("err"))?)?;
    fs::remove_dir_all(streams)?;
    process::exit(status)
}
