//! Prints what an engine would hand to Direct3D: the shaders, their registers and a constant buffer.

mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

use shaders::Plain;
use shaders::sprite::{self, fog_1};

fn main() {
    for permutation in sprite::PERMUTATIONS {
        println!("sprite {:?}: {} bytes", permutation.defines, permutation.bytes.len());
    }
    println!("the atlas goes in t{} and the constants in b{}", fog_1::ATLAS.register, fog_1::SPRITE.register);

    let constants = fog_1::Sprite {
        opacity: 0.5,
        tint: [1.0, 0.8, 0.6],
        offsets: [[0.0, 0.0], [0.25, 0.25]].into(),
        ..Default::default()
    };
    println!("the constants take {} bytes", constants.to_bytes().len());
}
