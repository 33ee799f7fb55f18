// The validator wants an array of constant buffers to have one dimension.
// run: -T ps_6_0
// check: [6 x %grid]* undef
struct Cell { float4 colour; };
ConstantBuffer<Cell> grid[2][3] : register(b4);

float4 main(uint2 at : AT) : SV_Target { return grid[at.x][at.y].colour; }
