// The type says which heap is read, whichever the source names.
// run: -T ps_6_6
// check: createHandleFromHeap(i32 218, i32 3, i1 true, i1 false)
// check: createHandleFromHeap(i32 218, i32 4, i1 false, i1 false)
float4 main(float2 at : AT) : SV_Target {
  SamplerState filter = ResourceDescriptorHeap[3];
  Texture2D image = SamplerDescriptorHeap[4];
  return image.Sample(filter, at);
}
