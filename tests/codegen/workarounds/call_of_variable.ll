; No thread makes the call.
; arch: gfx1200
; avoided-in: passes/native_arithmetic.py
; symptom: abort
@variable = protected addrspace(1) externally_initialized global i32 0

define amdgpu_kernel void @k(ptr addrspace(1) %words) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %calls = icmp eq i32 %x, 1000
  br i1 %calls, label %call, label %after
call:
  %result = call i32 addrspacecast (ptr addrspace(1) @variable to ptr)()
  br label %after
after:
  %new = phi i32 [%result, %call], [%x, %entry]
  store i32 %new, ptr addrspace(1) %own
  ret void
}
