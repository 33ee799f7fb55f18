// DXIL cannot pass an array of arrays of minimum precision, so this function is inlined after all.
// run: -T lib_6_6
// check: rawBufferStore
// check-not: call void @...diagonal
typedef min16uint Grid[3][5];
RWStructuredBuffer<uint> result;

[noinline] Grid diagonal(uint i) {
    Grid grid = (Grid)1;
    grid[i][i] = 2;
    return grid;
}

[shader("compute")] [numthreads(3, 1, 1)]
void main(uint i : SV_GroupIndex) { result[i] = diagonal(i)[1][i]; }
