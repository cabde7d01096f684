; LLVM has no atomic load from constant memory.
; arch: gfx1200
; avoided-in: passes/ordered_accesses.py
; symptom: abort
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %constant = addrspacecast ptr addrspace(1) %own to ptr addrspace(4)
  %hidden = call ptr addrspace(4) asm "", "=v,0"(ptr addrspace(4) %constant)
  %new = load atomic i32, ptr addrspace(4) %hidden monotonic, align 4
  store i32 %new, ptr addrspace(1) %own
  ret void
}
