//! Builds the examples as Bazel modules, against a remote cache and with remote execution.

use crate::project::{Project, run};
use crate::servers::Server;

const SHADERS: &str = "examples/bazel-app";
const MANIFEST: &str = "examples/renderer";

/// The modules that Bazel itself depends on. With stand-ins for them, the tests need no registry.
const MODULES: &str =
    "apple_support buildozer platforms protobuf rules_cc rules_java rules_license rules_python rules_shell zlib";

fn checkout() -> Project {
    let project = Project::copy_of(&["integrations/bazel", SHADERS, MANIFEST]);
    let write = |name: &str, text: &str| project.write(&format!("modules/{name}"), text);
    for module in MODULES.split(' ') {
        write(&format!("{module}/MODULE.bazel"), &format!("module(name = '{module}')"));
    }
    let public = "package(default_visibility = ['//visibility:public'])";
    for (setting, values) in [("os", "['linux', 'windows']"), ("cpu", "['aarch64', 'x86_64']")] {
        let values = format!("[constraint_value(name = it, constraint_setting = ':{setting}') for it in {values}]");
        write(
            &format!("platforms/{setting}/BUILD"),
            &format!("{public}\nconstraint_setting(name = '{setting}')\n{values}"),
        );
    }
    let host = format!("['@platforms//os:linux', '@platforms//cpu:{}']", std::env::consts::ARCH);
    write("platforms/host/constraints.bzl", &format!("HOST_CONSTRAINTS = {host}"));
    write("platforms/host/BUILD", &format!("{public}\nplatform(name = 'host', constraint_values = {host})"));
    write("rules_shell/shell/BUILD", "");
    write("rules_shell/shell/sh_binary.bzl", "def sh_binary(**_): pass");
    project
}

/// How each target that was not up to date got built, such as `//:clear remote cache hit`.
fn build(project: &Project, example: &str, options: &str) -> Vec<String> {
    let mut bazel = project.command("bazel", "--batch --nohome_rc");
    bazel.arg(format!("--output_base={}", project.path(&format!("bazel/{example}")).display()));
    bazel.args(["build", "//...", "--execution_log_json_file=log.json"]).args(options.split_whitespace());
    let modules = project.path("modules").display().to_string();
    bazel.arg(format!("--registry=file://{modules}"));
    bazel.args(MODULES.split(' ').map(|module| format!("--override_module={module}={modules}/{module}")));
    run(bazel.current_dir(project.path(example))).succeeds();

    let log = project.read(&format!("{example}/log.json"));
    let actions = serde_json::Deserializer::from_slice(&log).into_iter::<serde_json::Value>().map(Result::unwrap);
    let describe = |action: serde_json::Value| {
        let how = action["runner"].as_str().filter(|runner| runner.starts_with("remote")).unwrap_or("compiled");
        format!("{} {how}", action["targetLabel"].as_str().unwrap())
    };
    let mut built: Vec<String> = actions.map(describe).collect();
    built.sort();
    built
}

fn cached_by(server: &Server) -> String {
    format!("--remote_cache=http://{}", server.address)
}

#[test]
fn a_second_checkout_is_served_by_the_remote_cache_and_a_change_rebuilds_one_shader() {
    let server = Server::cache();
    let [first, second] = [(); 2].map(|()| checkout());
    let smooth = |project: &Project| project.read(&format!("{SHADERS}/bazel-bin/smooth.dxil"));
    let cache = cached_by(&server);

    assert_eq!(build(&first, SHADERS, &cache), ["//:clear compiled", "//:smooth compiled"]);
    assert!(server.folder.tree("store/cas").values().any(|blob| *blob == smooth(&first)));
    assert_eq!(build(&second, SHADERS, &cache), ["//:clear remote cache hit", "//:smooth remote cache hit"]);
    assert_eq!(smooth(&second), smooth(&first));

    second.edit(&format!("{SHADERS}/include/weights.hlsli"), "0.5", "0.4");
    assert_eq!(build(&second, SHADERS, &cache), ["//:smooth compiled"]);
    assert_ne!(smooth(&second), smooth(&first));

    // The outputs have debug information, and still do not depend on where they were made.
    first.edit(&format!("{SHADERS}/include/weights.hlsli"), "0.5", "0.4");
    assert_eq!(build(&first, SHADERS, &cached_by(&Server::cache())), ["//:smooth compiled"]);
    assert_eq!(smooth(&first), smooth(&second));
}

#[test]
fn a_manifest_is_one_action_whose_outputs_are_those_of_hlslc_build() {
    let server = Server::cache();
    let [first, second] = [(); 2].map(|()| checkout());
    let options = format!("-c dbg {}", cached_by(&server));
    assert_eq!(build(&first, MANIFEST, &options), ["//:compiled compiled"]);
    assert_eq!(build(&second, MANIFEST, &options), ["//:compiled remote cache hit"]);

    let words = "--configuration debug --out out --cpp-header shaders.h --cpp-embed";
    second.hlslc(&format!("build {MANIFEST}/shaders.toml {words}")).succeeds();
    let made = |name: &str| format!("{MANIFEST}/bazel-bin/{name}");
    assert!(second.tree(&made("compiled")) == second.tree("out"));
    assert!(second.read(&made("shaders.h")) == second.read("shaders.h"));
    assert!(!second.path(&made("compiled/.hlslc")).exists());
}

#[test]
fn two_workers_compile_remotely_with_nothing_but_the_declared_inputs() {
    let server = Server::build_grid();
    let project = checkout();
    let remotely = format!("--remote_executor=grpc://{} --remote_instance_name=main", server.address);

    let _workers = [server.worker("first", "second"), server.worker("second", "first")];
    assert_eq!(build(&project, SHADERS, &remotely), ["//:clear remote", "//:smooth remote"]);
    let clear = project.compile(&format!("-T cs_6_0 {SHADERS}/clear.hlsl"));
    assert_eq!(project.read(&format!("{SHADERS}/bazel-bin/clear.dxil")), clear);

    assert_eq!(build(&project, MANIFEST, &remotely), ["//:compiled remote"]);
    project.hlslc(&format!("build {MANIFEST}/shaders.toml --configuration release --out out")).succeeds();
    assert!(project.tree(&format!("{MANIFEST}/bazel-bin/compiled")) == project.tree("out"));
}
