//! `hlslc build --watch`.

use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStderr, Command, Stdio};

use crate::build::{BUILD, project};
use crate::project::{HLSLC, PIXEL_SHADER, Project};

struct Watching {
    child: Child,
    lines: Lines<BufReader<ChildStderr>>,
}

impl Watching {
    /// Returns once the first build has ended.
    fn start(mut command: Command) -> Self {
        let mut child = command.arg("--watch").stderr(Stdio::piped()).spawn().unwrap();
        let mut watching = Self { lines: BufReader::new(child.stderr.take().unwrap()).lines(), child };
        watching.next_build();
        watching
    }

    /// What the next build prints.
    fn next_build(&mut self) -> String {
        let lines = self.lines.by_ref().map(|line| line.unwrap() + "\n");
        lines.take_while(|line| !line.starts_with("Watching")).collect()
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// Replaces a file in one step, so that one build follows.
fn save(project: &Project, name: &str, text: &str) {
    project.write("saved", text);
    project.rename("saved", name);
}

#[test]
fn a_nested_include_is_followed() {
    let project = project();
    let mut watching = Watching::start(project.command(HLSLC, BUILD));
    save(&project, "include/shadow.h", "#define SHADE 0.25\n");
    assert!(watching.next_build().contains("1 compiled, 0 identical, 4 cached"));
}

#[test]
fn a_new_file_that_a_glob_matches_is_built() {
    let manifest = "[[shader]]\nsource = 'fx/*.hlsl'\nprofile = 'ps_6_0'";
    let project = Project::new(&[("shaders.toml", manifest), ("fx/a.hlsl", PIXEL_SHADER)]);
    let mut watching = Watching::start(project.command(HLSLC, BUILD));
    save(&project, "fx/b.hlsl", PIXEL_SHADER);
    assert!(watching.next_build().contains("built b"));
}

#[test]
#[cfg_attr(windows, ignore = "making a symbolic link takes a privilege")]
fn everything_that_was_read_or_looked_for_is_followed() {
    let source = "#include \"inc/k.h\"\nfloat4 main() : SV_Target { return K + J; }";
    let project = Project::new(&[("a.hlsl", source), ("flags", "-DJ=1"), ("arguments", "--out first")]);
    project.write("shaders.toml", "[[shader]]\nsource = 'a.hlsl'\nprofile = 'ps_6_0'\nargs = ['@flags']");
    project.write("one/K.H", "#define K 10");
    project.write("two/k.h", "#define K 20");
    crate::project::run(&mut project.command("cp", &format!("{HLSLC} copy"))).succeeds();
    let mut watching = Watching::start(project.command(project.path("copy"), "build shaders.toml @arguments"));
    let mut follows = |out: &str| {
        assert!(watching.next_build().contains(" 0 failed"));
        assert_eq!(project.read(&format!("{out}/a.dxil")), project.compile("-T ps_6_0 a.hlsl @flags"));
    };

    // A folder in another letter case appears, and then gets another target.
    project.link("Inc", "one");
    follows("first");
    project.link("Inc", "two");
    follows("first");
    // hlslc is removed, as for a moment when it is installed again.
    project.remove("copy");
    save(&project, "flags", "-DJ=2");
    follows("first");
    save(&project, "arguments", "--out second");
    follows("second");
}
