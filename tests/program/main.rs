//! Tests that run the `hlslc` program as users and build systems do.

mod build;
mod cache;
mod command_line;
#[cfg(unix)]
mod faults;
mod integrations;
mod interface;
mod limits;
mod messages;
mod project;
mod reflection;
mod sources;
mod warnings;
