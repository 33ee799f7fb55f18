// A `case` label may stand inside a branch or a loop of its `switch`.
// run: -T cs_6_0
// given t0: 0 1 2 3 4 5 9
// expect u0: 1235 35 45 678678 78678 8678 5
StructuredBuffer<uint> selectors : register(t0);
RWStructuredBuffer<uint> result : register(u0);

void note(inout uint trace, uint digit) { trace = 10 * trace + digit; }

uint run(uint selector) {
    uint trace = 0, rounds = 0;
    switch (selector) {
    case 0:
        note(trace, 1);
        if (trace == 1) {
            uint digit = 2;
            note(trace, digit);
    case 1:
            digit = 3;
            note(trace, digit);
        } else if (trace == 77) {
    case 2:
            note(trace, 4);
        } else {
    default:
            ;
        }
        note(trace, 5);
        return trace;
    case 3:
        while (rounds < 2) {
            note(trace, 6);
    case 4:
            note(trace, 7);
            if (selector > 100) {
    case 5:
                rounds = 0;
            }
            note(trace, 8);
            rounds++;
        }
        return trace;
    }
}

[numthreads(7, 1, 1)]
void main(uint i : SV_GroupIndex) { result[i] = run(selectors[i]); }
