// Copying a sign by its bits takes two masks, although LLVM sees `fabs` and `copysign` in it.
// run: -T ps_6_0
// check: or i32
// check-not: %9 =
float main(float magnitude : M, float sign : S) : SV_Target {
    return asfloat((asuint(magnitude) & 0x7fffffff) | (asuint(sign) & 0x80000000));
}
