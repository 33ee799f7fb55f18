// run: -T ps_6_1
float main(float a : A, nointerpolation float b : B) : SV_Target {
    float first = GetAttributeAtVertex(a, 0);
    return first + EvaluateAttributeCentroid(b);
}
