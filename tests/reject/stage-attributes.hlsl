// run: -T lib_6_6

struct Vertex { float4 position : SV_Position; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
Factors factors() { return (Factors)1; }

[shader("compute")] void no_threads() {}
[shader("compute")] [numthreads(64, 64, 1)] void too_many_threads() {}
[shader("compute")] [numthreads(1, 1, 1)] [WaveSize(24)] void odd_wave() {}
[shader("vertex")] [earlydepthstencil] void misplaced() {}
[shader("geometry")] [maxvertexcount(3)] void no_stream(point Vertex input[1]) {}
[shader("geometry")] [maxvertexcount(3)] void short_line(line Vertex input[1], inout PointStream<Vertex> output) {}
[shader("geometry")] [maxvertexcount(300)] void large(point Vertex input[1], inout PointStream<Vertex> output) {}

[shader("hull")] [domain("quad")] [partitioning("integer")] [outputtopology("point")]
[outputcontrolpoints(1)] [patchconstantfunc("factors")]
void wrong_domain() {}

[shader("mesh")] [numthreads(1, 1, 1)] [outputtopology("line")]
void wrong_indices(out indices uint3 lines[1]) {}

[shader("mesh")] [numthreads(1, 1, 1)] [outputtopology("line")]
void reads_output(out vertices Vertex corners[2]) { corners[0].position = corners[1].position; }
