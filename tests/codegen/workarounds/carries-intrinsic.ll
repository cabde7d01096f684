; The first sum wraps. That carry is not the second's.
; arch: gfx942 gfx1200
; words: [2**32 - 1] * 64
; symptom: result (x + t) % 2**32 + (t > 0) + 1000 * ((x + t) % 2**32 + (t > 0) >= 2**32) ^ (x + t * 3) % 2**32
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %sum = add i32 %x, %t
  %triple = mul i32 %t, 3
  %lower = call {i32, i1} @llvm.uadd.with.overflow(i32 %x, i32 %triple)
  %low = extractvalue {i32, i1} %lower, 0
  %in = extractvalue {i32, i1} %lower, 1
  %one = zext i1 %in to i32
  %upper = call {i32, i1} @llvm.uadd.with.overflow(i32 %sum, i32 %one)
  %high = extractvalue {i32, i1} %upper, 0
  %out = extractvalue {i32, i1} %upper, 1
  %mark = select i1 %out, i32 1000, i32 0
  %marked = add i32 %high, %mark
  %new = xor i32 %marked, %low
  store i32 %new, ptr addrspace(1) %own
  ret void
}
