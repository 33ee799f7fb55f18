//! Checks the module that is generated for layout.hlsl.

#![deny(warnings, unsafe_code)]

mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

use std::mem::offset_of;

use shaders::layout::{self, Particle, Placed, Scene, Wide};
use shaders::{Binding, Plain, a_b_c_d};

fn main() {
    assert_eq!(layout::THREADS, [8, 4, 1]);
    assert_eq!(layout::SCENE, Binding { space: 1, register: 2, count: Some(1) });
    assert_eq!(layout::PARTICLES, Binding { space: 2, register: 0, count: None });
    assert_eq!(a_b_c_d::PERMUTATIONS[2].defines, [("X", r#""\n*/"#)]);
    assert!(a_b_c_d::x_minus_1::BYTES.starts_with(b"DXBC") && a_b_c_d::x_1::BYTES.starts_with(b"DXBC"));

    assert_eq!([offset_of!(Placed, earlier), offset_of!(Placed, later), size_of::<Placed>()], [8, 20, 32]);
    assert_eq!([offset_of!(Particle, age), offset_of!(Particle, kind_flags), size_of::<Particle>()], [8, 16, 24]);
    assert_eq!([offset_of!(Scene, offsets), offset_of!(Scene, in_the_tail), offset_of!(Scene, columns)], [16, 56, 64]);
    assert_eq!([offset_of!(Scene, rows), offset_of!(Scene, wide), offset_of!(Scene, many)], [96, 144, 192]);

    let mut scene = Scene { type2: 1, in_the_tail: 2.0, ..Scene::default() };
    scene.offsets[2][1] = 3.0;
    scene.columns[1][2] = 4.0;
    scene.rows[2][0] = 5.0;
    scene.wide[1] = Wide { big: 0.0, small: 6.0 };
    let bytes = scene.to_bytes();
    assert_eq!([bytes.len(), size_of::<Scene>()], [832; 2]);
    let float_at = |offset: usize| f32::from_le_bytes(bytes[offset..offset + 4].try_into().unwrap());
    assert_eq!([56, 52, 88, 128, 168].map(float_at), [2.0, 3.0, 4.0, 5.0, 6.0]);
}
