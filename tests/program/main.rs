//! Tests that run the `hlslc` program as users and build systems do.

mod build;
mod cache;
mod command_line;
mod debug;
#[cfg(unix)]
mod faults;
mod integrations;
mod interface;
mod limits;
mod link;
mod listing;
mod messages;
mod project;
mod reflection;
mod sources;
mod validation;
mod warnings;
