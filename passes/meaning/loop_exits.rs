//! `separate-loops`: gives a loop a dedicated exit block where it would leave straight into a loop's header.
//!
//! Lanes meet again in the block that follows a loop. Translators cannot use a header for that, and then let the lanes
//! go on apart. Runs after the last pass that removes empty blocks.

use crate::ffi::{Attribute, Block, Builder, Change, Function, Value};
use crate::passes::{Result, Scope};

pub fn run<'a>(function: Function<'a>, scope: Scope<'a>) -> Result<Change> {
    if !function.possible_callees().iter().any(|callee| callee.has_attribute(Attribute::Convergent)) {
        return Ok(Change::None);
    }
    let graph = scope.graph();
    let headers: Vec<usize> = graph.headers().collect();
    if headers.len() < 2 {
        return Ok(Change::None);
    }
    let loops = graph.loops();
    let mut changed = false;
    for header in headers {
        // A switch may have several edges to one block.
        let sources = graph.predecessors[header].chunk_by(usize::eq).map(|edges| edges[0]);
        for source in sources.filter(|&source| !loops.stays_inside(source, header)) {
            let [fork, jump] = split_edges(graph.blocks[source], graph.blocks[header]);
            // A loop's hint stands on its back edge.
            if graph.successors[source].iter().all(|&next| next > source || next == header) {
                jump.set_loop_hint(fork.loop_hint());
                fork.set_loop_hint(None);
            }
            changed = true;
        }
    }
    Ok(Change::Flow.when(changed))
}

/// Leads all edges from `source` to `target` through one new block. Gives the terminators of the two.
fn split_edges<'a>(source: Block<'a>, target: Block<'a>) -> [Value<'a>; 2] {
    let fork = source.terminator().expect("a predecessor branches");
    let between = source.insert_after();
    let builder = Builder::before(fork);
    builder.position_at_end(between);
    let jump = builder.br(target);
    fork.redirect(target, between);
    for phi in target.phis() {
        phi.set_incoming(phi.index_of(source), phi.value_from(source), between);
        while phi.incoming().any(|(_, from)| from == source) {
            phi.remove_incoming(phi.index_of(source));
        }
    }
    [fork, jump]
}
