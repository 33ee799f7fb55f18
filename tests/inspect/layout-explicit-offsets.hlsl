// run: -T cs_6_0
// check: float2 late; ; Offset: 40
// check: float early; ; Offset: 4
// check: } Placed; ; Offset: 0 Size: 48
// check: float loose; ; Offset: 64
// check: float4 pinned; ; Offset: 48
// check: } $Globals; ; Offset: 0 Size: 68

cbuffer Placed {
    float2 late : packoffset(c2.z);
    float early : packoffset(c0.y);
};
float loose;
float4 pinned : register(c3);
static float not_a_member = 1;
RWBuffer<float> result;

[numthreads(1, 1, 1)]
void main() { result[0] = late.y + loose + not_a_member; }
