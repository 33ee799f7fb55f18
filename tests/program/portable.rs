//! Constants come out the same on every system and processor. `./x cross` runs this on others.

use crate::project::Project;

/// The bits that a shader stores for `value`, where `x`, `zero` and `minus_zero` are folded only by the passes.
fn stored_bits(value: &str) -> u32 {
    let source = format!(
        "RWByteAddressBuffer result;
        [numthreads(1, 1, 1)] void main() {{
            float x = 0.7, zero = 0, minus_zero = -zero;
            result.Store(0, asuint(float({value})));
        }}"
    );
    let listing = Project::new(&[("a.hlsl", &source)]).hlslc("-T cs_6_0 -Gis a.hlsl").succeeds().stdout;
    let store = listing.lines().find(|line| line.contains("call void @dx.op.bufferStore")).unwrap();
    let bits = store.split(", ").nth(4).unwrap().strip_prefix("i32 ").unwrap();
    bits.parse::<i32>().expect(store).cast_unsigned()
}

#[test]
fn functions_give_the_nearest_float() {
    assert_eq!(stored_bits("sin(1e22)"), (-0.852_200_87_f32).to_bits());
    assert_eq!(stored_bits("cosh(x)"), 1.255_169_f32.to_bits());
    assert_eq!(stored_bits("pow(x, 2.5)"), 0.409_963_4_f32.to_bits());
}

#[test]
fn a_nan_has_a_fixed_sign() {
    assert_eq!(stored_bits("pow(-0.5, 0.5)"), 0xffc0_0000);
    for value in ["log(-1.0)", "0.0 / 0.0"] {
        assert_eq!(stored_bits(value), 0x7fc0_0000, "{value}");
    }
}

#[test]
fn of_two_zeros_the_first_is_taken() {
    for function in ["min", "max"] {
        assert_eq!(stored_bits(&format!("{function}(zero, minus_zero)")), 0);
        assert_eq!(stored_bits(&format!("{function}(minus_zero, zero)")), 1 << 31);
    }
}
