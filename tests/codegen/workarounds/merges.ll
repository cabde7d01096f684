; Two cases of a switch meet in a block that gives the phi a value that costs nothing to make.
; arch: gfx942 gfx1200
; symptom: result t + 100 if x % 4 == 2 else t * 3
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %wide = zext i32 %t to i64
  %product = mul i64 %wide, 4294967299
  %long = call i64 asm "", "=v,0"(i64 %product) convergent
  %other = add i32 %t, 100
  %case = and i32 %x, 3
  switch i32 %case, label %default [i32 1, label %joined  i32 2, label %after]
default:
  store volatile i8 2, ptr addrspace(1) %own
  br label %joined
joined:
  store volatile i16 1, ptr addrspace(1) %own
  %free = trunc i64 %long to i32
  br label %after
after:
  %new = phi i32 [%free, %joined], [%other, %entry]
  store i32 %new, ptr addrspace(1) %own
  ret void
}
