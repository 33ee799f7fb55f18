//! The servers that Bazel is tried against, on loopback.

use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command};
use std::time::Duration;

use crate::project::{CHECKOUT, Project};

/// A process that ends with the test.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub struct Server {
    _process: Running,
    pub address: SocketAddr,
    pub folder: Project,
}

impl Server {
    /// An HTTP cache: nginx with WebDAV.
    pub fn cache() -> Self {
        let address = free_address();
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
        let mut nginx = folder.command("nginx", "-e stderr -c nginx.conf -p");
        Self::start(nginx.arg(folder.path("")), address, folder)
    }

    /// Remote execution: BuildGrid, with the instance `main`.
    pub fn build_grid() -> Self {
        let address = free_address();
        let configuration = include_str!("buildgrid.yml").replace("ADDRESS", &address.to_string());
        let folder = Project::new(&[("buildgrid.yml", &configuration)]);
        let mut bgd = folder.command(build_grid_program("bgd"), "server start buildgrid.yml");
        Self::start(bgd.env("TMPDIR", folder.path("")), address, folder)
    }

    /// A worker for BuildGrid, which starts its first action only once its `partner` has one too.
    pub fn worker(&self, name: &str, partner: &str) -> Running {
        let mut python = self.folder.command(build_grid_program("python"), "");
        python.arg(Path::new(CHECKOUT).join("tests/acceptance/worker.py")).args([
            &self.address.to_string(),
            name,
            partner,
        ]);
        Running(python.spawn().unwrap())
    }

    fn start(command: &mut Command, address: SocketAddr, folder: Project) -> Self {
        let mut process = Running(command.spawn().unwrap());
        while TcpStream::connect(address).is_err() {
            assert!(process.0.try_wait().unwrap().is_none(), "{command:?} has ended");
            std::thread::sleep(Duration::from_millis(20));
        }
        Self { _process: process, address, folder }
    }
}

fn free_address() -> SocketAddr {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap()
}

fn build_grid_program(name: &str) -> String {
    format!("{}/{name}", std::env::var("BUILDGRID_BIN").expect("./x acceptance sets BUILDGRID_BIN"))
}
