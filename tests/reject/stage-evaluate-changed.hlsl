// run: -T ps_6_0
float main(float a : A) : SV_Target { return EvaluateAttributeCentroid(a * 2); }
