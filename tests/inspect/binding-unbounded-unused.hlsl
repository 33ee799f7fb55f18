// An unbounded array stays bound if only optimisation shows that it is not needed, but not if no code runs that uses it.
// run: -T ps_6_0
// check: ; offsets texture struct r/o T0 t0,space1
// check-not: ; never texture
// check-not: call ... @dx.op.bufferLoad
StructuredBuffer<uint> offsets[] : register(space1);
StructuredBuffer<uint> never[] : register(space2);

uint main(uint table : TABLE, uint at : AT) : SV_Target {
    uint relative = at - offsets[table][0];
    bool is_wanted = false;
    return offsets[table][0] + relative + (is_wanted ? never[table][0] : 0);
}
