; gfx1010 has no dot products, and LLVM no expansion.
; arch: gfx1010
; avoided-in: passes/native_arithmetic.py
; symptom: abort
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %new = call i32 @llvm.amdgcn.sdot4(i32 %x, i32 %t, i32 0, i1 false)
  store i32 %new, ptr addrspace(1) %own
  ret void
}
