//! A temporary folder of sources in which commands run.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use serde_json::{Value, json};

pub const HLSLC: &str = env!("CARGO_BIN_EXE_hlslc");
pub const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");
pub const PIXEL_SHADER: &str = "float4 main(float4 color : COLOR) : SV_Target { return color * 2; }\n";

pub struct Project(tempfile::TempDir);

/// A command that has ended.
#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    /// A project that starts as a copy of some of the checkout's folders.
    pub fn copy_of(folders: &[&str]) -> Self {
        let project = Self::new(&[]);
        for folder in folders {
            for (name, path) in files_under(&Path::new(CHECKOUT).join(folder)) {
                project.write(&format!("{folder}/{name}"), fs::read(path).unwrap());
            }
        }
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).expect(name)
    }

    #[track_caller]
    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        assert!(self.text(name).contains(old), "{name} does not hold {old}");
        let (text, start) = (self.text(name).replace(old, new), SystemTime::now());
        // The times of files advance in steps, and build tools must see this one as newer than all others.
        self.write(name, &text);
        while fs::metadata(self.path(name)).unwrap().modified().unwrap() <= start {
            self.write(name, &text);
        }
    }

    /// The contents of the files in a folder and below, by their names in it.
    pub fn tree(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        files_under(&self.path(folder)).into_iter().map(|(name, path)| (name, fs::read(path).unwrap())).collect()
    }

    /// The names of the files in a folder that `action` writes.
    pub fn written_by(&self, folder: &str, action: impl FnOnce()) -> Vec<String> {
        let times = || -> BTreeMap<String, SystemTime> {
            let time = |path: PathBuf| fs::metadata(path).unwrap().modified().unwrap();
            files_under(&self.path(folder)).into_iter().map(|(name, path)| (name, time(path))).collect()
        };
        let before = times();
        action();
        times().into_iter().filter(|(name, time)| before.get(name) != Some(time)).map(|(name, _)| name).collect()
    }

    /// A command that starts in the project, with `$HLSLC` naming the program under test.
    pub fn command(&self, program: impl AsRef<OsStr>, words: &str) -> Command {
        let mut command = Command::new(program);
        command.args(words.split_whitespace()).current_dir(self.0.path()).env("HLSLC", HLSLC).env("NO_COLOR", "1");
        command
    }

    pub fn hlslc(&self, words: &str) -> Run {
        run(&mut self.command(HLSLC, words))
    }

    /// Builds a list of jobs, given by their ids and arguments, into `out`.
    pub fn build_jobs(&self, jobs: &[(&str, &str)]) -> Run {
        let line = |(id, words): &(&str, &str)| {
            format!("{}\n", json!({"id": id, "args": words.split_whitespace().collect::<Vec<_>>()}))
        };
        self.write("jobs.jsonl", jobs.iter().map(line).collect::<String>());
        self.hlslc("build --jobs jobs.jsonl --out out -j 2")
    }

    /// The entries of `out/index.json`.
    #[track_caller]
    pub fn index(&self) -> Vec<Value> {
        serde_json::from_slice::<Value>(&self.read("out/index.json")).unwrap()["shaders"].as_array().unwrap().clone()
    }

    /// The names of the files in a folder and below.
    pub fn names(&self, folder: &str) -> Vec<String> {
        self.tree(folder).into_keys().collect()
    }

    pub fn remove(&self, name: &str) {
        fs::remove_file(self.path(name)).unwrap();
    }

    pub fn rename(&self, old: &str, new: &str) {
        fs::rename(self.path(old), self.path(new)).unwrap();
    }

    /// Makes `name` a symbolic link, in one step.
    pub fn link(&self, name: &str, target: impl AsRef<Path>) {
        #[cfg(unix)]
        std::os::unix::fs::symlink(target, self.path("new-link")).unwrap();
        #[cfg(windows)]
        std::os::windows::fs::symlink_file(target, self.path("new-link")).unwrap();
        self.rename("new-link", name);
    }

    /// The container that a compile with these arguments writes.
    #[track_caller]
    pub fn compile(&self, words: &str) -> Vec<u8> {
        self.hlslc(&format!("{words} -Fo compiled.dxil")).succeeds();
        self.read("compiled.dxil")
    }
}

/// The names and paths of the files in a folder and below, without hidden files and what builds leave in a checkout.
fn files_under(folder: &Path) -> Vec<(String, PathBuf)> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if name.starts_with('.') || name == "target" || entry.path().is_symlink() {
            continue;
        } else if entry.path().is_dir() {
            files.extend(files_under(&entry.path()).into_iter().map(|(inner, path)| (format!("{name}/{inner}"), path)));
        } else {
            files.push((name, entry.path()));
        }
    }
    files
}

#[track_caller]
pub fn run(command: &mut Command) -> Run {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {:?}: {error}", command.get_program()));
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Run { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
}

impl Run {
    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!(self.code, Some(0), "{}{}", self.stdout, self.stderr);
        self
    }

    /// The command rejected its input, and said `text`.
    #[track_caller]
    pub fn fails_with(self, text: &str) -> Self {
        assert_eq!(self.code, Some(1), "{}{}", self.stdout, self.stderr);
        self.says(text)
    }

    /// One of the two streams holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no `{text}` in\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }
}
