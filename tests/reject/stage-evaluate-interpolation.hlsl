// run: -T ps_6_1
// needs lowering: the argument is traced to an input through locals and calls
float main(float a : A, nointerpolation float b : B) : SV_Target {
    float first = GetAttributeAtVertex(a, 0);
    return first + EvaluateAttributeCentroid(b);
}
