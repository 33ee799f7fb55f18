// run: -T cs_6_8
// check: !{i32 16, i32 64, i32 32}
// check: !{i32 8, i32 4, i32 2}

[numthreads(8, 4, 2)]
[WaveSize(16, 64, 32)]
void main() {}
