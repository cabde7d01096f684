; The instruction saturates by itself, yet LLVM clamps its result.
; arch: gfx942 gfx1200
; avoided-in: passes/native_arithmetic.py
; symptom: asm v_cndmask
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %number = bitcast i32 %x to float
  %new = call i32 @llvm.fptosi.sat(float %number)
  store i32 %new, ptr addrspace(1) %own
  ret void
}
