//! The job server that a build tool hands down to the programs that it starts.

use jobserver::Client;

/// The server that the environment names, if it can be reached. Call this before the process opens any file.
pub fn inherited() -> Option<Client> {
    // SAFETY: The descriptors that the environment names are inherited or closed, since no file has been opened that
    // could have taken their numbers. The crate checks that they are open, and are pipes.
    unsafe { Client::from_env_ext(true) }.client.ok()
}
