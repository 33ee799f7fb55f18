// Semantic indices, interpolation modes, packing, and system values that take no register.
// run: -T ps_6_1
// check: ; SV_Position 0 xyzw 0 POS float
// check: ; TEXCOORD 2 xy 1 NONE float
// check: ; TEXCOORD 3 z 1 NONE float
// check: ; TEXCOORD 4 xy 2 NONE float
// check: ; TEXCOORD 5 z 2 NONE float
// check: ; FLAG 0 x 3 NONE uint
// check: ; SV_PrimitiveID 0 y 3 PRIMID uint
// check: ; SV_SampleIndex 0 N/A special SAMPLE uint
// check: ; SV_Position 0 noperspective centroid
// check: ; TEXCOORD 2 sample
// check: ; FLAG 0 nointerpolation
// check: ; SV_Target 1 xyzw 1 TARGET float
// check: ; SV_Target 2 xyzw 2 TARGET float
// check: ; SV_DepthLessEqual 0 N/A oDepthLE DEPTHLE float
// check: @dx.op.viewID.i32(i32 138)
// check: @dx.op.coverage.i32(i32 91)
// check: @dx.op.attributeAtVertex.i32(i32 137, i32 3, i32 0, i8 0, i8 2)
// check-not: ; SV_ViewID

struct Layer { float2 coordinates; float weight; };

void main(centroid float4 position : sv_position, sample Layer layers[2] : TEXCOORD2, nointerpolation uint flag : FLAG,
          uint primitive : SV_PrimitiveID, uint sample : SV_SampleIndex, uint view : SV_ViewID, uint coverage : SV_Coverage,
          out float4 targets[2] : SV_Target1, out float depth : SV_DepthLessEqual) {
    targets[0] = float4(layers[view].coordinates, layers[sample].weight, coverage);
    targets[1] = position + primitive + GetAttributeAtVertex(flag, 2);
    depth = 0.5;
}
