// run: -T lib_6_5 --message-format=short
RWTexture2D<uint2> pairs;
RWStructuredBuffer<uint64_t> wide;
Texture2D<double> precise_image;
Texture2D<float> image;
SamplerState state;
SamplerComparisonState comparing;

export void on_a_local(uint count) { InterlockedAdd(count, 1); }
export void on_a_channel() { InterlockedAdd(pairs[uint2(0, 0)].x, 1); }
export void on_64_bits() { InterlockedAdd(wide[0], 1); }
export uint3 odd_words(uint3 words) { return AddUint64(words, words); }
export double4 gathered() { return precise_image.Gather(state, 0); }
export float compared() { return image.CalculateLevelOfDetail(comparing, 0); }
export float4 legacy() { return tex2D(state, float2(0, 0)); }
export void no_hits() { dx::HitObject::MakeNop(); }
export void no_patch(float1 factor) { ProcessIsolineTessFactors(factor, factor, factor, factor); }
