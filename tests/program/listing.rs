//! The disassembly of `-Fc` and `-dumpbin`.

use crate::project::Project;

const SHADER: &str = "cbuffer Frame : register(b1) { float3 eye; float time; }
Texture2D<float> heights[4] : register(t2, space1);
struct Pixel { float4 color : SV_Target1; float depth : SV_Depth; };
Pixel main(float4 at : SV_Position, nointerpolation uint2 cell : CELL) {
    Pixel pixel = { eye.xyzz, heights[1][cell.yy] * time };
    return pixel;
}
";

#[test]
fn a_listing_describes_the_interface_before_the_code() {
    let project = Project::new(&[("a.hlsl", SHADER)]);
    project.compile("-T ps_6_0 a.hlsl -Fc a.txt");
    let listing = project.text("a.txt");
    for line in [
        "; CELL                     0   xy          1     NONE    uint    y  ",
        "; SV_Target                1   xyzw        1   TARGET   float   xyzw",
        "; SV_Depth                 0    N/A   oDepth    DEPTH   float    YES",
        "; DepthOutput=1",
        "; CELL                     0        nointerpolation       ",
        ";       float time;                                   ; Offset:   12",
        "; heights                           texture     f32          2d      T0      t2,space1     4",
        "; Number of inputs: 6, outputs: 8",
        "define void @main() {",
    ] {
        assert!(listing.lines().any(|other| other == line), "no `{line}` in\n{listing}");
    }
    assert_eq!(project.hlslc("-dumpbin compiled.dxil").succeeds().stdout, listing);
}

#[test]
fn a_listing_shows_the_subobjects_of_a_library() {
    let project = Project::new(&[("a.hlsl", "RaytracingShaderConfig sizes = { 16, 8 };")]);
    let expected = "RaytracingShaderConfig sizes = { MaxPayloadSizeInBytes = 16, MaxAttributeSizeInBytes = 8 };";
    project.hlslc("-T lib_6_3 a.hlsl").succeeds().says(expected);
}

#[test]
fn a_listing_names_features_and_lays_out_a_structured_buffer() {
    let source = "struct Item { float weight; double value; float2 pair[2]; }; StructuredBuffer<Item> items;
        float main() : SV_Target { return items[0].value * 3; }";
    let listing = Project::new(&[("a.hlsl", source)]).hlslc("-T ps_6_0 a.hlsl").succeeds();
    let text = listing.says(";       Double-precision floating point\n").stdout;
    let offsets = text.lines().filter_map(|line| Some(line.split_once("; Offset:")?.1.trim()));
    assert_eq!(Vec::from_iter(offsets), ["0", "8", "16", "0 Size:    32"]);
}
