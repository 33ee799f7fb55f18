// run: -T cs_6_8
// check: @dx.op.barrier(i32 80, i32 8)
// check: @dx.op.barrier(i32 80, i32 3)
// check: @dx.op.barrier(i32 80, i32 11)
// check: @dx.op.barrierByMemoryType(i32 244, i32 3, i32 3)
// check: @dx.op.barrierByMemoryHandle(i32 245, ...i32 4)
RWByteAddressBuffer buffer;

[numthreads(4, 1, 1)]
void main() {
    GroupMemoryBarrier();
    DeviceMemoryBarrierWithGroupSync();
    AllMemoryBarrierWithGroupSync();
    Barrier(UAV_MEMORY | GROUP_SHARED_MEMORY, GROUP_SYNC | GROUP_SCOPE);
    Barrier(buffer, DEVICE_SCOPE);
}
