// The long vectors of a library stay whole in parameters, results, variables and wave operations.
// run: -T lib_6_9 -enable-16bit-types
// check: define <9 x i16> @"\01?mix@@...(<9 x i16>, [2 x <9 x i16>]*
// check: load <9 x i16>, <9 x i16>*
// check: store <9 x i16> ...addrspace(3)*
// check: @dx.op.waveActiveOp.v9i16(i32 119,
// check: @dx.op.waveMatch.v9i16(i32 165,
// check: @dx.op.vectorReduce.v40i1(i32 310,
// check: @dx.op.dot.v40f32(i32 311,
// check-not: extractelement
// check-not: insertelement <9 x
// check-not: insertelement <40 x
typedef vector<uint16_t, 9> Shorts;
groupshared Shorts totals[4];

export Shorts mix(Shorts value, inout Shorts pair[2], uint index, out uint4 peers) {
    pair[0] ^= value << pair[1];
    totals[index] = WaveActiveSum(value);
    peers = WaveMatch(pair[index]);
    return ~totals[0];
}

export float weigh(vector<float, 40> values, vector<float, 40> weights) {
    if (any(values < 0)) values = max(values, weights);
    return dot(values, weights);
}
