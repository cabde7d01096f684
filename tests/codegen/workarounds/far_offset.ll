; A constant offset of 2 GiB from a variable's address. No thread goes there.
; arch: gfx1200
; avoided-in: amdgpu/backend.py
; symptom: abort
@variable = protected addrspace(1) externally_initialized global i32 0

define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %far = getelementptr i8, ptr addrspace(1) @variable, i64 2147483648
  %new = load i32, ptr addrspace(1) %far
  store i32 %new, ptr addrspace(1) %own
  ret void
}
