; passes: legalize
; check: phi float
; check: select i1 %c, i32
; check-not: phi %Pair
; check-not: load %Pair
; check-not: store %Pair
; check-not: insertvalue
%Pair = type { i32, float }
@pair = global %Pair zeroinitializer
declare %Pair @make()

define float @f(i1 %c) {
entry:
  %loaded = load %Pair, ptr @pair
  br i1 %c, label %arm, label %join
arm:
  %made = call %Pair @make()
  br label %join
join:
  %merged = phi %Pair [ %loaded, %entry ], [ %made, %arm ]
  %changed = insertvalue %Pair %merged, i32 7, 0
  %chosen = select i1 %c, %Pair %changed, %Pair %loaded
  store %Pair %chosen, ptr @pair
  %field = extractvalue %Pair %merged, 1
  ret float %field
}
