//! How time and memory grow with the size of a shader.

use std::path::Path;

use anyhow::{Context, Result};

use crate::jobs::{of_file, shaders_in, stem};
use crate::process::{Bench, Cost, compile, run};

pub struct Growth {
    pub name: String,
    pub small: Cost,
    pub large: Cost,
}

pub fn measure(bench: &Bench, small: &Path, large: &Path) -> Result<Vec<Growth>> {
    let cost = |file: &Path| {
        let job = of_file(stem(file), "-T cs_6_6", file)?;
        run(&mut compile(&bench.ours, &job, &bench.file("scaling.dxil")))
    };
    let growth = |file: &Path| {
        let name = stem(file);
        let namesake = large.join(file.strip_prefix(small)?);
        let [small, large] = bench.fastest([&|| cost(file), &|| cost(&namesake)])?;
        let (small, large) = small.zip(large).with_context(|| format!("hlslc fails on {name}"))?;
        Ok(Growth { name, small, large })
    };
    shaders_in(small)?.iter().map(|file| growth(file)).collect()
}
