; A tree of logic that reads one value twice.
; arch: gfx950
; words: [i * 0x9E3779B9 % 2**32 for i in range(64)]
; symptom: result 0 if (t ^ ~(x >> 18 & t + 32)) % 2**32 > ~(x >> 18 & t + 32) % 2**32 else ~t & ~(x >> 18 & t + 32)
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %high = lshr i32 %x, 18
  %mask = add i32 %t, 32
  %masked = and i32 %high, %mask
  %inverse = xor i32 %masked, -1
  %mixed = xor i32 %t, %inverse
  %above = icmp ugt i32 %mixed, %inverse
  %both = and i32 %mixed, %inverse
  %new = select i1 %above, i32 0, i32 %both
  store i32 %new, ptr addrspace(1) %own
  ret void
}
