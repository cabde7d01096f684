; A loop with two entries, and a block that branches to both. The turns are counted in memory, so that they end.
; arch: gfx942 gfx1200
; symptom: result (x & 1) + 10 * (x // 8 + 1) + x // 8 * (x >> 1 & 1)
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %odd = trunc i32 %x to i1
  %bit = and i32 %x, 2
  %by.first = icmp ne i32 %bit, 0
  br i1 %odd, label %first, label %second
first:
  %first.value = phi i32 [0, %entry], [%new, %latch]
  %first.effect = load volatile i8, ptr addrspace(1) %own
  %incremented = add i32 %first.value, 1
  br label %body
second:
  %second.value = phi i32 [0, %entry], [%new, %latch]
  %second.effect = load volatile i16, ptr addrspace(1) %own
  br label %body
body:
  %value = phi i32 [%incremented, %first], [%second.value, %second]
  %new = add i32 %value, 10
  %left = load volatile i32, ptr addrspace(1) %own
  %done = icmp ult i32 %left, 8
  br i1 %done, label %after, label %latch
latch:
  %fewer = sub i32 %left, 8
  store volatile i32 %fewer, ptr addrspace(1) %own
  br i1 %by.first, label %first, label %second
after:
  store i32 %new, ptr addrspace(1) %own
  ret void
}
