; With both intrinsics in a function, the signed instruction does the work of the other.
; arch: gfx906 gfx1200
; words: [i * 0x9E3779B9 % 2**32 for i in range(63)] + [2**32 - 1]
; symptom: abort
; result: sum(byte**2 for byte in x.to_bytes(4, "little")) + (((x & 255) ^ 128) - 128) * t
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %signed = call i32 @llvm.amdgcn.sdot4(i32 %x, i32 %t, i32 0, i1 false)
  %new = call i32 @llvm.amdgcn.udot4(i32 %x, i32 %x, i32 %signed, i1 false)
  store i32 %new, ptr addrspace(1) %own
  ret void
}
