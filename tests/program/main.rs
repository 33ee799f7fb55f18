//! Tests that run the `hlslc` program as users and build systems do.

mod architecture;
mod bindings;
mod build;
mod cache;
mod command_line;
mod debug;
mod edits;
mod faults;
mod inputs;
mod integrations;
mod interface;
#[cfg(unix)]
mod job_server;
mod layouts;
mod limits;
mod link;
mod listing;
mod manifest;
mod messages;
mod ordering;
mod original;
mod outputs;
mod ownership;
mod pipelines;
mod portable;
mod project;
mod reflection;
mod released;
mod renderer;
mod sources;
mod text;
mod tracing;
mod twins;
mod validation;
mod warnings;
mod watch;
#[cfg(windows)]
mod windows;
