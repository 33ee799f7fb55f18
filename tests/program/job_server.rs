//! `hlslc build` takes its threads from the job server of make or cargo.

use std::fs::File;
use std::io::Write;
use std::process::{Command, Stdio};

use jobserver::Client;

use crate::project::{HLSLC, PIXEL_SHADER, Project, run};

fn build_under(server: &Client, project: &Project, sources: &[&str]) -> Command {
    let shader = |source: &&str| format!("[[shader]]\nsource = '{source}'\nprofile = 'ps_6_0'\n");
    project.write("shaders.toml", sources.iter().map(shader).collect::<String>());
    let mut command = project.command(HLSLC, "build shaders.toml --out out -j 3");
    server.configure(&mut command);
    command
}

#[test]
fn a_build_needs_no_token_for_its_first_thread() {
    let project = Project::new(&[("a", PIXEL_SHADER), ("b", PIXEL_SHADER), ("c", PIXEL_SHADER)]);
    let server = Client::new(0).unwrap();
    let ended = run(&mut build_under(&server, &project, &["a", "b", "c"])).succeeds();
    assert!(ended.stderr.starts_with("[1/3] built a\n[2/3] built b\n[3/3] built c\n"), "{}", ended.stderr);
    assert_eq!(server.available().unwrap(), 0);
}

#[test]
#[cfg_attr(windows, ignore = "its sources are FIFOs")]
fn a_second_thread_holds_a_token_while_it_works() {
    let project = Project::new(&[]);
    run(&mut project.command("mkfifo", "a b")).succeeds();
    let server = Client::new(1).unwrap();
    let mut build = build_under(&server, &project, &["a", "b"]).stderr(Stdio::null()).spawn().unwrap();
    // Opening a pipe waits for its reader, so after this two compiles are under way.
    let sources = ["a", "b"].map(|name| File::options().write(true).open(project.path(name)).unwrap());
    assert_eq!(server.available().unwrap(), 0);
    for mut source in sources {
        source.write_all(PIXEL_SHADER.as_bytes()).unwrap();
    }
    assert!(build.wait().unwrap().success());
    assert_eq!(server.available().unwrap(), 1);
}

#[test]
fn a_server_that_was_not_handed_down_is_passed_over() {
    let project = Project::new(&[("a", PIXEL_SHADER), ("b", PIXEL_SHADER)]);
    project.write("shaders.toml", "[[shader]]\nsource = '?'\nprofile = 'ps_6_0'");
    let mut command = project.command(HLSLC, "build shaders.toml --out out -j 2");
    run(command.env("MAKEFLAGS", "-j2 --jobserver-auth=900,901")).succeeds().says("2 compiled");
}
