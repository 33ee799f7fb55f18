// Shaders print text by indexing string literals.
// run: -T cs_6_0
// expect u0: 4, 72 105 10 0, 1
RWStructuredBuffer<uint> result : register(u0);

template <typename Character, uint Length>
uint length_of(Character text[Length]) { return Length; }

template <typename Character>
uint code_of(Character character) { return character == 'i'; }

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
    result[0] = length_of("Hi\n");
    result[1 + i] = "Hi\n"[i];
    result[5] = code_of("Hi"[1]);
}
