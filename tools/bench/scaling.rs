//! How time and memory grow with the size of a shader.

use std::fs;

use anyhow::{Context, Result};
use hlslc_jobs::Job;

use crate::jobs::of_file;
use crate::process::{Bench, Cost, compile, run};
use crate::shapes::{SHAPES, Shape};

/// How many times larger the large shader of a shape is than the small one.
const FACTOR: u32 = 10;

pub struct Growth {
    pub name: &'static str,
    pub small: Cost,
    pub large: Cost,
}

pub fn measure(bench: &Bench) -> Result<Vec<Growth>> {
    let cost = |job: &Job| run(&mut compile(&bench.ours, job, &bench.file("growth.dxil")));
    let growth = |shape: &Shape| {
        let name = shape.name;
        let small = write(bench, shape, shape.size)?;
        let large = write(bench, shape, shape.size * FACTOR)?;
        let [small, large] = bench.fastest([&|| cost(&small), &|| cost(&large)])?;
        let (small, large) = small.zip(large).with_context(|| format!("hlslc fails on the shape `{name}`"))?;
        Ok(Growth { name, small, large })
    };
    SHAPES.iter().map(growth).collect()
}

/// Each shader gets a folder of its own, since the size of a folder can count too.
fn write(bench: &Bench, shape: &Shape, repeats: u32) -> Result<Job> {
    let id = format!("{} {repeats}", shape.name);
    let folder = bench.file(&id);
    fs::create_dir(&folder)?;
    for header in shape.headers(repeats) {
        fs::write(folder.join(header), "")?;
    }
    let file = folder.join("shader.hlsl");
    fs::write(&file, shape.source(repeats))?;
    of_file(id, &format!("-T {}", shape.profile), &file)
}
