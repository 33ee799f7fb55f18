// run: -T ps_6_0
uint count(uint n) { return n ? count(n - 1) + 1 : 0; }

uint main(uint n) : SV_Target { return count(n); }
