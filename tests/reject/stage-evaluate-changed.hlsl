// run: -T ps_6_0
// needs lowering: the argument is traced to an input through locals and calls
float main(float a : A) : SV_Target { return EvaluateAttributeCentroid(a * 2); }
