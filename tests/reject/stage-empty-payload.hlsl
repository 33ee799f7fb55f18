// run: -T as_6_5
struct Payload {};

[numthreads(1, 1, 1)]
void main() {
    Payload payload;
    DispatchMesh(1, 1, 1, payload);
}
