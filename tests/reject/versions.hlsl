// run: -T lib_6_6 -fsyntax-only --message-format=short -HV 2016
enum Needs2017 { A };
int32_t needs2018;
template <typename T> struct Needs2021 {};
struct Bits { uint x : 1; };
