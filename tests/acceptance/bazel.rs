//! Builds examples/bazel-app against a cache server on loopback: nginx with WebDAV.

use std::net::{TcpListener, TcpStream};
use std::process::Child;
use std::time::Duration;

use crate::project::{Project, run};

const EXAMPLE: &str = "examples/bazel-app";

struct CacheServer {
    nginx: Child,
    url: String,
    folder: Project,
}

impl CacheServer {
    fn start() -> Self {
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let temporary_folders: String = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
            .map(|kind| format!("{kind}_temp_path {kind};"))
            .concat();
        let configuration = format!(
            "daemon off; master_process off; pid pid; events {{}}
             http {{ access_log off; log_not_found off; {temporary_folders}
                 server {{ listen {address}; root store; dav_methods PUT; create_full_put_path on; client_max_body_size 0; }}
             }}"
        );
        let folder = Project::new(&[("nginx.conf", &configuration)]);
        let nginx = folder.command("nginx", "-e stderr -c nginx.conf -p").arg(folder.path("")).spawn().expect("nginx");
        let mut server = Self { nginx, url: format!("http://{address}"), folder };
        while TcpStream::connect(address).is_err() {
            assert!(server.nginx.try_wait().unwrap().is_none(), "nginx has ended");
            std::thread::sleep(Duration::from_millis(20));
        }
        server
    }
}

impl Drop for CacheServer {
    fn drop(&mut self) {
        let _ = self.nginx.kill().and_then(|()| self.nginx.wait());
    }
}

/// How each shader that was not up to date got built, such as `//:clear remote cache hit`.
fn build(project: &Project, server: &CacheServer) -> Vec<String> {
    let mut bazel = project.command("bazel", "--batch --nohome_rc");
    bazel.arg(format!("--output_base={}", project.path("bazel").display()));
    bazel.args(["build", "//...", "--noenable_bzlmod", &format!("--remote_cache={}", server.url)]);
    run(bazel.arg("--execution_log_json_file=log.json").current_dir(project.path(EXAMPLE))).succeeds();
    let log = project.read(&format!("{EXAMPLE}/log.json"));
    let actions = serde_json::Deserializer::from_slice(&log).into_iter::<serde_json::Value>().map(Result::unwrap);
    let describe = |action: serde_json::Value| {
        let how = if action["cacheHit"] == true { action["runner"].as_str().unwrap() } else { "compiled" };
        format!("{} {how}", action["targetLabel"].as_str().unwrap())
    };
    let mut built: Vec<String> = actions.map(describe).collect();
    built.sort();
    built
}

#[test]
fn a_second_checkout_is_served_by_the_remote_cache_and_a_change_rebuilds_one_shader() {
    let server = CacheServer::start();
    let [first, second] = [(); 2].map(|()| Project::copy_of(&["integrations/bazel", EXAMPLE]));
    let smooth = |project: &Project| project.read(&format!("{EXAMPLE}/bazel-bin/smooth.dxil"));

    assert_eq!(build(&first, &server), ["//:clear compiled", "//:smooth compiled"]);
    assert!(server.folder.tree("store/cas").values().any(|blob| *blob == smooth(&first)));
    assert_eq!(build(&second, &server), ["//:clear remote cache hit", "//:smooth remote cache hit"]);
    assert_eq!(smooth(&second), smooth(&first));

    second.edit(&format!("{EXAMPLE}/include/weights.hlsli"), "0.5", "0.4");
    assert_eq!(build(&second, &server), ["//:smooth compiled"]);
    assert_ne!(smooth(&second), smooth(&first));

    // The outputs have debug information, and still do not depend on where they were made.
    first.edit(&format!("{EXAMPLE}/include/weights.hlsli"), "0.5", "0.4");
    assert_eq!(build(&first, &CacheServer::start()), ["//:smooth compiled"]);
    assert_eq!(smooth(&first), smooth(&second));
}
