; What the generated cases call. It is linked in after the passes have run, so it may use any type.
@line = private constant [4 x i8] c"%x\0A\00"
@heading = private constant [9 x i8] c"case %d\0A\00"

declare i32 @printf(ptr, ...)

define void @begin(i32 %case) {
  call i32 (ptr, ...) @printf(ptr @heading, i32 %case)
  ret void
}

define void @emit(i32 %value) {
  call i32 (ptr, ...) @printf(ptr @line, i32 %value)
  ret void
}

; Gives its operand, which the passes then do not know.
define i32 @opaque(i32 %value) {
  ret i32 %value
}

; Bit 6 of each byte is clear, so that no float is a NaN, whose bits a processor may change.
define void @fill(ptr %memory, i32 %size, i32 %seed) {
entry:
  br label %loop
loop:
  %index = phi i32 [ 0, %entry ], [ %next, %loop ]
  %state = phi i32 [ %seed, %entry ], [ %mixed, %loop ]
  %product = mul i32 %state, 1664525
  %mixed = add i32 %product, 1013904223
  %high = lshr i32 %mixed, 24
  %finite = and i32 %high, 191
  %byte = trunc i32 %finite to i8
  %place = getelementptr i8, ptr %memory, i32 %index
  store i8 %byte, ptr %place
  %next = add i32 %index, 1
  %again = icmp ult i32 %next, %size
  br i1 %again, label %loop, label %done
done:
  ret void
}

define void @dump(ptr %memory, i32 %size) {
entry:
  br label %loop
loop:
  %index = phi i32 [ 0, %entry ], [ %next, %loop ]
  %place = getelementptr i8, ptr %memory, i32 %index
  %byte = load i8, ptr %place
  %word = zext i8 %byte to i32
  call void @emit(i32 %word)
  %next = add i32 %index, 1
  %again = icmp ult i32 %next, %size
  br i1 %again, label %loop, label %done
done:
  ret void
}

; The DXIL operations that the peephole rules know.
define i32 @dx.UMin.i32(i32 %a, i32 %b) {
  %result = call i32 @llvm.umin.i32(i32 %a, i32 %b)
  ret i32 %result
}

define i32 @dx.UMax.i32(i32 %a, i32 %b) {
  %result = call i32 @llvm.umax.i32(i32 %a, i32 %b)
  ret i32 %result
}

define i32 @dx.IMin.i32(i32 %a, i32 %b) {
  %result = call i32 @llvm.smin.i32(i32 %a, i32 %b)
  ret i32 %result
}

define i32 @dx.IMax.i32(i32 %a, i32 %b) {
  %result = call i32 @llvm.smax.i32(i32 %a, i32 %b)
  ret i32 %result
}

define float @dx.FMin.f32(float %a, float %b) {
  %result = call float @llvm.minnum.f32(float %a, float %b)
  ret float %result
}

define float @dx.FMax.f32(float %a, float %b) {
  %result = call float @llvm.maxnum.f32(float %a, float %b)
  ret float %result
}

define float @dx.FAbs.f32(float %x) {
  %result = call float @llvm.fabs.f32(float %x)
  ret float %result
}

define float @dx.Saturate.f32(float %x) {
  %positive = call float @llvm.maxnum.f32(float %x, float 0.0)
  %result = call float @llvm.minnum.f32(float %positive, float 1.0)
  ret float %result
}

define i32 @dx.Bfrev.i32(i32 %x) {
  %result = call i32 @llvm.bitreverse.i32(i32 %x)
  ret i32 %result
}
