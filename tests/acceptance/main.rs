//! Tests that take minutes: Bazel with remote servers, and each way of installing. `./x acceptance` runs them.

mod bazel;
mod install;
#[allow(dead_code)]
#[path = "../program/project.rs"]
mod project;
mod servers;
